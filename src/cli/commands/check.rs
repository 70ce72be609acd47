//! `check`.

use clap::{Args, ValueEnum};
use serde_json::json;

use crate::check::{self, Problem, Weight};
use crate::cli::ui::{self, Outcome, Ui};
use crate::error::Result;
use crate::store::Workspace;
use crate::text;

/// Check the facts, for CI
///
/// Fails on broken facts, credentials and conflict markers, and with --since on facts that the range
/// made stale. An out-of-date block, unharvested declarations, rival facts and other drift are warnings.
#[derive(Args)]
pub struct CheckArgs {
    /// Fail on facts that the commits since this one made stale
    #[arg(long, value_name = "REV")]
    since: Option<String>,
    /// Fail on warnings too
    #[arg(long)]
    strict: bool,
    /// How to print problems
    #[arg(long, value_enum, default_value_t = Format::Text)]
    format: Format,
    /// Print {ok, problems: [{level, path, line, message}]} as JSON
    #[arg(long, conflicts_with = "format")]
    json: bool,
}

#[derive(Clone, Copy, PartialEq, Eq, ValueEnum)]
enum Format {
    /// One line each
    Text,
    /// Annotations for GitHub Actions
    Github,
}

pub fn cmd_check(ui: &mut Ui, args: &CheckArgs) -> Result<Outcome> {
    let workspace = Workspace::open()?;
    let (problems, facts) = ui.progress("Checking the facts", || {
        check::check(&workspace, args.since.as_deref())
    })?;
    let errors = problems
        .iter()
        .filter(|problem| problem.level == Weight::Error)
        .count();
    let fails = errors > 0 || (args.strict && !problems.is_empty());
    if args.json {
        ui.json(&json!({ "ok": !fails, "problems": problems }));
        return Ok(Outcome::finding_if(fails));
    }
    for problem in &problems {
        let (style, label) = if problem.level == Weight::Error {
            (ui::BAD, "error")
        } else {
            (ui::ID, "warning")
        };
        let place = problem
            .path
            .as_ref()
            .map(|path| format!("{path}:{}: ", problem.line.unwrap_or(1)))
            .unwrap_or_default();
        match args.format {
            Format::Text => ui.row(&[
                (style, label),
                (
                    ui::PLAIN,
                    &text::one_line(&format!(": {place}{}", problem.message)),
                ),
            ]),
            Format::Github => ui.out(annotation(label, problem)),
        }
    }
    ui.remark(format!(
        "Checked {}: {}, {}.",
        text::count(facts, "fact"),
        text::count(errors, "error"),
        text::count(problems.len() - errors, "warning")
    ));
    Ok(Outcome::finding_if(fails))
}

/// A workflow command, escaped so that a fact's words can't start another.
fn annotation(label: &str, problem: &Problem) -> String {
    let escape = |text: &str| {
        text.replace('%', "%25")
            .replace('\r', "%0D")
            .replace('\n', "%0A")
    };
    let place = problem.path.as_deref().map(|path| {
        format!(
            "file={},line={},",
            escape(path).replace(':', "%3A").replace(',', "%2C"),
            problem.line.unwrap_or(1)
        )
    });
    format!(
        "::{label} {}title=git-memory::{}",
        place.unwrap_or_default(),
        escape(&problem.message)
    )
}
