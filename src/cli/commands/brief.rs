//! `brief`.

use clap::Args;

use crate::cli::common;
use crate::cli::ui::{self, Outcome, Ui};
use crate::error::Result;
use crate::recall::brief::{self, Brief, Request};
use crate::recall::{self};
use crate::text;

/// Print the facts to know before starting work, twelve at most
///
/// Bare, gives the most important facts. With a task, files or a diff, gives those that bear on it,
/// following renames, and the latest commits to those files. Drift is marked, and proposals come last
/// as unreviewed.
#[derive(Args)]
pub struct BriefArgs {
    /// What is about to be done, in plain words
    task: Vec<String>,
    /// A file or directory that the work touches
    #[arg(long = "file", value_name = "PATH")]
    files: Vec<String>,
    /// The files of `git diff RANGE`, such as HEAD or main...HEAD
    #[arg(long, value_name = "RANGE")]
    diff: Option<String>,
    /// Include the facts that are for this agent [default: $GIT_MEMORY_AGENT]
    #[arg(long, value_name = "SLUG")]
    agent: Option<String>,
    /// Print {facts, conflicts, commits} as JSON
    #[arg(long)]
    json: bool,
}

pub fn cmd_brief(ui: &mut Ui, args: BriefArgs) -> Result<Outcome> {
    let workspace = common::open(ui)?;
    let store = common::load_with_contexts(ui, &workspace)?;
    let BriefArgs {
        task,
        files,
        diff,
        agent,
        json,
    } = args;
    let request = Request {
        task: Some(task.join(" ")),
        files,
        diff,
        agent: crate::config::reading_agent(agent),
        with_proposals: true,
    };
    let brief = ui.progress("Reading history", || {
        brief::brief(&workspace, &store, &request)
    })?;
    for warning in &brief.warnings {
        ui.warn(warning);
    }
    if json {
        ui.json(&brief)
    } else {
        print(ui, &brief)
    }
    Ok(Outcome::Success)
}

fn print(ui: &mut Ui, brief: &Brief) {
    if brief.facts.is_empty() {
        ui.remark("No fact bears on this.");
    }
    for fact in &brief.facts {
        ui.out(format!("- {}", recall::line(fact)));
    }
    // Rival successors have no tag, and their own lines mark them.
    let conflicts = brief.conflicts.iter().filter_map(|rivals| {
        let ids: Vec<&str> = rivals.ids.iter().map(|id| id.short()).collect();
        Some(format!(
            "{}s tagged {}: {}",
            rivals.kind,
            rivals.tag?,
            ids.join(", ")
        ))
    });
    section(
        ui,
        "By different authors, so they may disagree:",
        conflicts.collect(),
    );
    let commits = brief.commits.iter().map(|commit| {
        format!(
            "{} {} {}: {}",
            commit.commit.short(),
            commit.at.day(),
            commit.by,
            commit.subject
        )
    });
    section(ui, "Latest commits to these files:", commits.collect());
}

fn section(ui: &mut Ui, heading: &str, lines: Vec<String>) {
    if !lines.is_empty() {
        ui.row(&[(ui::PLAIN, "\n"), (ui::STRONG, heading)]);
        for line in lines {
            ui.out(format!("- {}", text::one_line(&line)));
        }
    }
}
