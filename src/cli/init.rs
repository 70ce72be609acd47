//! `init` and `uninstall`.

use clap::Args;

use super::{Outcome, common, man};
use crate::error::Result;
use crate::install::engines::{self, Engine, Place};
use crate::install::manual;
use crate::map::Style;
use crate::ops::init;
use crate::report;
use crate::store::Workspace;
use crate::text::count;
use crate::ui::Ui;

/// Remove this clone's driver and hooks, and our entries in the engines' settings
///
/// Hooks that were there before are restored. Facts, local facts, handoffs and the block stay.
/// If the settings are committed, it prints the `git restore` that brings them back.
#[derive(Args)]
pub struct UninstallArgs {
    /// Remove only what `hooks --install --user` added, for all repositories
    #[arg(long)]
    user: bool,
}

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
    report::map_changes(ui, &setup.map);
    if let Err(error) = manual::install(&man::pages()) {
        ui.warn(format!(
            "The man pages are not installed, so use `git memory -h` for help. {error}"
        ));
    }
    match setup.instructions.split_first() {
        None => ui.remark("Set up this clone's merge driver and hooks."),
        Some((sentence, lines)) => {
            ui.remark(format!("Set up this clone's merge driver. {sentence}"));
            lines.iter().for_each(|line| ui.out(line));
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

pub fn cmd_uninstall(ui: &mut Ui, args: &UninstallArgs) -> Result<Outcome> {
    let workspace = (!args.user).then(Workspace::open).transpose()?;
    let mut removed = workspace
        .as_ref()
        .map(init::uninstall)
        .transpose()?
        .unwrap_or_default();
    removed
        .iter()
        .for_each(|part| ui.remark(format!("Removed {part}.")));
    let place = workspace
        .as_ref()
        .map_or_else(Place::user, |workspace| Ok(Place::Project(workspace)))?;
    let changes = engines::remove(&place, &Engine::ALL);
    changes
        .files
        .iter()
        .for_each(|file| ui.remark(format!("Removed our entries from {file}")));
    if let Some(workspace) = workspace.as_ref().filter(|_| !changes.files.is_empty()) {
        point_out_tracked(ui, workspace, &changes.files)?;
    }
    removed.extend(changes.files);
    if let Some(fault) = changes.faults.into_iter().next() {
        return Err(fault);
    }
    if removed.is_empty() {
        ui.remark("Nothing of git-memory's was installed here.");
    }
    Ok(Outcome::Success)
}

/// Committed settings are the team's, and committing their removal would take them from everyone.
fn point_out_tracked(ui: &mut Ui, workspace: &Workspace, files: &[String]) -> Result<()> {
    let files: Vec<&str> = files.iter().map(String::as_str).collect();
    let tracked: Vec<String> = workspace
        .repo
        .index_entries(&files)?
        .into_iter()
        .map(|entry| entry.path)
        .collect();
    if !tracked.is_empty() {
        ui.remark(format!(
            "That changed {}. To keep your team's settings as git has them, without any unstaged edits:",
            count(tracked.len(), "tracked file")
        ));
        ui.detail(format!(
            "git restore {}",
            common::arguments(workspace, &tracked)
        ));
    }
    Ok(())
}
