//! `init`.

use super::man;
use crate::cli::ui::{Outcome, Ui};
use crate::cli::{common, print};
use crate::config::Style;
use crate::error::Result;
use crate::setup::{init, manual};
use crate::store::Workspace;

pub fn cmd_init(ui: &mut Ui) -> Result<Outcome> {
    let workspace = Workspace::open()?;
    let written = run(ui, &workspace)?;
    if !written.is_empty() {
        ui.remark("Next:");
        ui.detail(commit_command(&workspace, &written));
        ui.detail("git memory add gotcha \"TEXT\"    record a fact");
        ui.detail("git memory build                draft facts from the repository's own files");
        ui.detail("git memory hooks --install      connect your coding agents");
        if workspace.settings.map.style == Style::Inline {
            ui.remark("If your team merges on a forge, where no driver runs, consider `git config -f .gitmemory map.style pointer`.");
        }
    }
    Ok(Outcome::Success)
}

/// Sets the clone up and says so. Returns the files to commit.
pub fn run(ui: &mut Ui, workspace: &Workspace) -> Result<Vec<String>> {
    let setup = init::init(workspace)?;
    print::map_changes(ui, &setup.map);
    if let Err(error) = manual::install(&man::pages()) {
        ui.warn(format!(
            "The man pages are not installed, so use `git memory -h` for help. {error}"
        ));
    }
    match setup.instructions.split_first() {
        None => ui.remark("Set up this clone's merge driver and hooks."),
        Some((sentence, lines)) => {
            ui.remark(format!("Set up this clone's merge driver. {sentence}"));
            for line in lines.iter() {
                ui.out(line);
            }
        }
    }
    if let Some(command) = workspace.widening() {
        ui.remark(format!(
            "This sparse checkout leaves the facts out. To change them, run `{command}`."
        ));
    }
    if setup.map_is_behind {
        ui.remark("The block is out of date. Your next commit mends it, or run `git memory map`.");
    }
    Ok(setup.written)
}

/// The command that commits `paths`, which are given from the top of the work tree.
pub fn commit_command(workspace: &Workspace, paths: &[String]) -> String {
    format!(
        "git add {} && git commit",
        common::arguments(workspace, paths)
    )
}
