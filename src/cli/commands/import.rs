//! `import`.

use std::path::PathBuf;

use clap::Args;

use crate::cli::ui::{Outcome, Ui};
use crate::cli::{common, print};
use crate::error::Result;
use crate::fact::Status;
use crate::import::formats::Format;
use crate::import::{self, Account, Outcome as Became, Request};
use crate::store::Scope;
use crate::text;

/// Turn another tool's notes into facts
///
/// Every record is accounted for: it is imported, already known, skipped because it is no fact, or
/// refused because it can't be read or fails screening. A refusal gives exit status 1, and the other
/// records still come in. Personal and unreviewed notes become local proposals. The source files are
/// never changed, and a note is imported once, even if its fact is edited or removed later.
#[derive(Args)]
pub struct ImportArgs {
    /// The tool that wrote the notes
    #[arg(ignore_case = true)]
    format: Format,
    /// A file or folder of notes; by default the tool's usual place
    path: Option<PathBuf>,
    /// Show what would be imported, and write nothing
    #[arg(short = 'n', long)]
    dry_run: bool,
    /// Skip the wording rules (not those for length, credentials or duplicates)
    #[arg(long)]
    force: bool,
    /// Print an array of {path, line, outcome, ...} as JSON, one for each record
    #[arg(long)]
    json: bool,
}

pub fn cmd_import(ui: &mut Ui, args: &ImportArgs) -> Result<Outcome> {
    let workspace = common::open(ui)?;
    let request = Request {
        format: args.format,
        path: args.path.as_deref(),
        wording: common::wording(args.force),
        dry_run: args.dry_run,
    };
    let (accounts, map) = ui.progress("Importing", || import::import(&workspace, &request))?;
    print::map_changes(ui, &map);
    let count = |test: fn(&Became) -> bool| {
        accounts
            .iter()
            .filter(|account| test(&account.outcome))
            .count()
    };
    let refused = count(|became| matches!(became, Became::Refused { .. }));
    if args.json {
        ui.json(&accounts);
        return Ok(Outcome::finding_if(refused > 0));
    }
    for account in &accounts {
        imported(ui, account);
    }
    for Account {
        path,
        line,
        outcome,
    } in &accounts
    {
        match outcome {
            Became::Skipped { reason } => ui.remark(format!("{path}:{line}: skipped: {reason}")),
            Became::Refused { reason } => ui.warn(format!("{path}:{line}: refused: {reason}")),
            Became::Imported { .. } | Became::Known { .. } => {}
        }
    }
    ui.remark(format!(
        "{}: {} {}, {} already known, {} skipped, {refused} refused.",
        text::count(accounts.len(), "record"),
        count(|became| matches!(became, Became::Imported { .. })),
        if args.dry_run {
            "to import"
        } else {
            "imported"
        },
        count(|became| matches!(became, Became::Known { .. })),
        count(|became| matches!(became, Became::Skipped { .. })),
    ));
    if refused > 0 && !args.force {
        ui.remark(
            "Mend what was refused and import again. Where only the wording is at fault, --force takes it as it is.",
        );
    }
    let proposals = count(|became| {
        matches!(
            became,
            Became::Imported {
                status: Status::Proposed,
                scope: crate::store::Scope::Local,
                ..
            }
        )
    });
    if proposals > 0 && !args.dry_run {
        ui.remark(format!(
            "{} to look at: git memory review",
            text::count(proposals, "local proposal")
        ));
    }
    Ok(Outcome::finding_if(refused > 0))
}

fn imported(ui: &mut Ui, account: &Account) {
    let Became::Imported {
        id,
        kind,
        status,
        scope,
        text,
    } = &account.outcome
    else {
        return;
    };
    let flags = [
        (*status != Status::Accepted).then(|| status.as_str()),
        (*scope == Scope::Local).then_some("local"),
    ];
    let marks: Vec<String> = flags.into_iter().flatten().map(String::from).collect();
    print::row(ui, id, *kind, &marks, text);
}
