//! `drift`.

use std::fmt::Display;

use clap::Args;
use serde_json::json;

use crate::cli::ui::{self, Outcome, Ui};
use crate::cli::{common, print};
use crate::drift::report::{self, Report};
use crate::drift::{self, Finding, Level, Reason};
use crate::error::Result;
use crate::store::{Store, Workspace};
use crate::text;

const SHOWN_CHARS: usize = 160;
const SHOWN_REASONS: usize = 4;

/// Name the facts that the code has left behind
///
/// Compares what each fact cites and names, as of the commit that last wrote or verified it, with
/// HEAD. Stale: a cited path or a named identifier is gone. Suspect: half of a cited file is gone,
/// or a quarter of it and half of its lines that hold the fact's identifiers. Moved: a cited file was
/// renamed. Exits 1 if any fact is one of these.
#[derive(Args)]
pub struct DriftArgs {
    /// Also list facts whose cited files merely changed, and those that can't be judged
    #[arg(long)]
    all: bool,
    /// Rewrite renamed paths in the facts that have nothing else wrong
    #[arg(long, conflicts_with = "doc")]
    fix: bool,
    /// Check a hand-written file instead, paragraph by paragraph; needs no store
    #[arg(long, value_name = "FILE")]
    doc: Vec<String>,
    /// Print {overview_behind, facts: [{id, level, reasons}]} as JSON, with every level
    #[arg(long)]
    json: bool,
}

pub fn cmd_drift(ui: &mut Ui, args: &DriftArgs) -> Result<Outcome> {
    let workspace = common::open(ui)?;
    if !args.doc.is_empty() {
        return docs(ui, &workspace, args);
    }
    let (mut store, mut report) = assess(ui, &workspace)?;
    if args.fix {
        let fixed = report::fix(&workspace, &report.findings)?;
        print::confirm(ui, "Updated the paths in", &fixed);
        store = workspace.store()?;
        report = report::report(&workspace, &store)?;
    }
    if args.json {
        ui.json(&json!({ "overview_behind": report.overview_behind, "facts": report.findings }));
    } else {
        print(ui, &store, &report, args.all);
    }
    Ok(Outcome::finding_if(
        report
            .findings
            .iter()
            .any(|finding| finding.level.is_alert()),
    ))
}

fn assess(ui: &mut Ui, workspace: &Workspace) -> Result<(Store, Report)> {
    let store = common::load(ui, workspace)?;
    let report = ui.progress("Comparing facts with the code", || {
        report::report(workspace, &store)
    })?;
    Ok((store, report))
}

/// Prints the report for the whole store.
pub fn print_report(ui: &mut Ui, workspace: &Workspace, all: bool) -> Result<()> {
    let (store, report) = assess(ui, workspace)?;
    print(ui, &store, &report, all);
    Ok(())
}

fn print(ui: &mut Ui, store: &Store, report: &Report, all: bool) {
    let facts: rustc_hash::FxHashMap<_, _> = store
        .records
        .iter()
        .map(|record| (&record.fact.id, &record.fact))
        .collect();
    for finding in report
        .findings
        .iter()
        .filter(|finding| all || finding.level.is_alert())
    {
        let Some(fact) = facts.get(&finding.id) else {
            continue;
        };
        print_finding(
            ui,
            finding,
            format!("{} {}", fact.id.short(), fact.kind),
            &fact.text,
        );
        let id = fact.id.argument();
        match finding.level {
            Level::Moved => ui.row(&[(ui::QUIET, "  next: git memory drift --fix")]),
            Level::Stale | Level::Suspect => ui.row(&[(
                ui::QUIET,
                &format!(
                    "  next: git memory verify {id}, or git memory edit {id}, or git memory rm {id}"
                ),
            )]),
            Level::Unknown | Level::Changed => {}
        }
        ui.out("");
    }
    print_summary(
        ui,
        &report.findings,
        &text::count(report.checked, "fact"),
        all,
    );
    if let Some(behind) = report.overview_behind.filter(|&behind| behind > 0) {
        ui.out(format!(
            "The overview is {} behind. `git memory build --apply --refresh` redrafts it.",
            text::count(behind, "code commit")
        ));
    }
}

fn docs(ui: &mut Ui, workspace: &Workspace, args: &DriftArgs) -> Result<Outcome> {
    let (mut findings, mut checked) = (Vec::new(), 0);
    for typed in &args.doc {
        let path = workspace.typed_path(typed)?;
        let (found, paragraphs) = ui.progress("Comparing the text with the code", || {
            drift::assess_doc(workspace, &path)
        })?;
        findings.extend(found);
        checked += paragraphs;
    }
    if args.json {
        ui.json(&json!({ "overview_behind": null, "facts": findings }));
    } else {
        for finding in findings
            .iter()
            .filter(|finding| args.all || finding.level.is_alert())
        {
            print_finding(ui, finding, &finding.id, &finding.id.text);
            ui.row(&[(
                ui::QUIET,
                "  next: correct or delete it; any edit to its lines counts as a check",
            )]);
            ui.out("");
        }
        print_summary(ui, &findings, &text::count(checked, "paragraph"), args.all);
    }
    Ok(Outcome::finding_if(
        findings.iter().any(|finding| finding.level.is_alert()),
    ))
}

pub fn print_finding<Id>(ui: &mut Ui, finding: &Finding<Id>, title: impl Display, claim: &str) {
    let style = if finding.level == Level::Stale {
        ui::BAD
    } else {
        ui::STRONG
    };
    ui.row(&[
        (style, finding.level.as_str()),
        (ui::ID, &format!(" {title}: ")),
        (ui::PLAIN, &text::clip(claim, SHOWN_CHARS)),
    ]);
    let reasons: Vec<&Reason> = finding
        .reasons
        .iter()
        .filter(|reason| reason.level().is_alert() || !finding.level.is_alert())
        .collect();
    for reason in reasons.iter().take(SHOWN_REASONS) {
        ui.out(format!("  {reason}"));
        for (label, style, line) in reason.removal().into_iter().flat_map(|removal| {
            [
                ("was", ui::BAD, &removal.was),
                ("now", ui::GOOD, &removal.now),
            ]
        }) {
            line.iter()
                .for_each(|line| ui.row(&[(ui::QUIET, &format!("    {label}: ")), (style, line)]));
        }
    }
    if reasons.len() > SHOWN_REASONS {
        ui.out(format!("  and {} more", reasons.len() - SHOWN_REASONS));
    }
}

fn print_summary<Id>(ui: &mut Ui, findings: &[Finding<Id>], checked: &str, all: bool) {
    let number = |level| {
        findings
            .iter()
            .filter(|finding| finding.level == level)
            .count()
    };
    let levels = [Level::Stale, Level::Suspect, Level::Moved, Level::Unknown].into_iter();
    let counts: Vec<String> = levels
        .filter(|&level| number(level) > 0)
        .map(|level| format!("{} {}", number(level), level.as_str()))
        .collect();
    ui.out(if counts.is_empty() {
        format!("Checked {checked}: no drift seen.")
    } else {
        format!("Checked {checked}: {}.", counts.join(", "))
    });
    if number(Level::Changed) > 0 {
        ui.out(format!(
            "A cited file merely changed for {}{}.",
            number(Level::Changed),
            if all { "" } else { " (--all lists them)" }
        ));
    }
    for (reason, remedy) in [
        (
            Reason::HistoryMissing,
            "This clone is shallow. For a full answer run `git fetch --unshallow`, or in CI set `fetch-depth: 0`.",
        ),
        (
            Reason::ObjectsMissing,
            "This clone is partial. For a full answer run `git fetch --refetch --no-filter`.",
        ),
    ] {
        if findings
            .iter()
            .any(|finding| finding.reasons.contains(&reason))
        {
            ui.out(remedy);
        }
    }
}
