//! The hooks of a commit.

use std::fs::{self, File};
use std::path::{Path, PathBuf};

use super::{framework, integration};
use crate::config::{self, Settings};
use crate::error::{IoContext, Result};
use crate::git::Repo;
use crate::ops::staged;
use crate::ops::{amend, harvest};
use crate::store::{Snapshot, Workspace};
use crate::ui::{Outcome, Ui};
use crate::{drift, limits, report, text};

/// Left by pre-commit for post-commit: the commit's index was a temporary one, and the real one has the old block.
fn mend_note(repo: &Repo) -> PathBuf {
    repo.git_dir.join("MEMORY_MEND_INDEX")
}

/// For the later hooks of a commit. If the settings can't be read, pre-commit has said so.
fn open_again() -> Option<Workspace> {
    Workspace::open().ok()
}

pub fn pre_commit(ui: &mut Ui) -> Result<Outcome> {
    let workspace = Workspace::open()?;
    let repo = &workspace.repo;
    if !workspace.has_store() {
        return Ok(Outcome::Success);
    }
    let objects = repo.objects()?;
    let staged = Snapshot::of_tree(repo, &objects, repo.index_tree()?)?;
    if staged.store_tree()?.is_none() {
        return Ok(Outcome::Success);
    }
    let hazards = staged::hazards(&workspace, &objects, &staged)?;
    for hazard in &hazards {
        ui.remark(format!(
            "{}:{} holds {}.",
            hazard.path, hazard.line, hazard.what
        ));
    }
    if !hazards.is_empty() {
        ui.remark("The commit is stopped. Edit the file and stage it again.");
        return Ok(Outcome::Finding);
    }

    match staged::sync_map(&workspace, &objects, &staged, |path| {
        framework::reach(repo, path)
    }) {
        Ok(synced) if synced.map.written.is_empty() => {}
        Ok(synced) => {
            report::map_changes(ui, &synced.map);
            let index = std::env::var_os("GIT_INDEX_FILE").unwrap_or_default();
            if framework::is_pre_commit() {
                ui.remark(format!(
                    "Updated the block in {}. Stage it and commit again.",
                    synced.map.written.join(" and ")
                ));
            } else if index.to_string_lossy().contains("next-index-") {
                fs::write(mend_note(repo), "").on("write", mend_note(repo))?;
            }
            // `git commit -a` takes the block and not a new fact, and may then commit nothing at all.
            if synced.showed_unstaged {
                ui.remark(format!(
                    "Some changes to facts are not part of this commit, so its block leaves them out. `git add {}` stages them.",
                    text::shell_word(&workspace.settings.dir)
                ));
            }
        }
        Err(error) => ui.warn(error),
    }
    // post-commit reports on a merge, when the facts of both sides have their history.
    if let Some(head) = repo
        .head
        .filter(|_| !repo.git_dir.join("MERGE_HEAD").exists())
    {
        super::name_stale(
            ui,
            "This change makes",
            &drift::made_stale(repo, &objects, head, head, &staged)?,
        );
    }
    Ok(Outcome::Success)
}

pub fn commit_msg(ui: &mut Ui, file: &Path) -> Result<()> {
    let mut message = Vec::new();
    let start =
        File::open(file).map(|file| std::io::Read::take(file, limits::MAP_FILE.bytes as u64));
    start
        .and_then(|mut start| std::io::Read::read_to_end(&mut start, &mut message))
        .on("read", file)?;
    let message = crate::harvest::without_comments(&String::from_utf8_lossy(&message));
    // Hooks start at the top of the work tree, so most commits need no run of git to be let through.
    if !Path::new(config::FILE).exists()
        && harvest::screened(&message, &Settings::default())
            .iter()
            .all(Result::is_ok)
    {
        return Ok(());
    }
    let Some(workspace) = open_again() else {
        return Ok(());
    };
    for error in harvest::screened(&message, &workspace.settings)
        .into_iter()
        .filter_map(Result::err)
        .filter(|_| workspace.has_store())
    {
        ui.warn(format!(
            "Harvest will refuse a trailer of this commit. {error}"
        ));
        if report::is_credential(&error) {
            ui.detail("Take it out with `git commit --amend` before you push.");
        }
    }
    Ok(())
}

pub fn post_commit(ui: &mut Ui) -> Result<()> {
    let Some(workspace) = open_again() else {
        return Ok(());
    };
    let repo = &workspace.repo;
    let Some(head) = repo.head.filter(|_| workspace.has_store()) else {
        return Ok(());
    };
    let objects = repo.objects()?;
    if fs::remove_file(mend_note(repo)).is_ok() {
        staged::copy_blocks(
            &workspace,
            &objects,
            &Snapshot::of_commit(repo, &objects, head)?,
        )?;
    }
    if repo.is_rebasing() {
        return Ok(());
    }
    let commit = objects.commit(head)?;
    // Git runs no post-merge for a merge that stopped. An amended merge is no news.
    let merged_into = match commit.parents[..] {
        [ours, _, ..] => repo.resolve("HEAD@{1}").filter(|&before| before == ours),
        _ => None,
    };
    let declared = harvest::screened(&commit.message, &workspace.settings)
        .into_iter()
        .flatten();
    let waiting = declared
        .filter(|declaration| {
            !harvest::is_harvested(&workspace, declaration.id(commit.authored).identity())
        })
        .count();
    // An amended message may have dropped a trailer whose fact the commit still holds.
    let may_differ = waiting > 0
        || amend::entered_by(&workspace, &objects, &commit)
            .is_ok_and(|entered| !entered.is_empty());
    if may_differ && !repo.is_mid_operation() && repo.config()?.is_on("memory.autoHarvest") {
        let done = amend::amend(&workspace, false)?;
        report::map_changes(ui, &done.map);
        for (facts, verb) in [(done.added.len(), "Added"), (done.dropped.len(), "Dropped")]
            .into_iter()
            .filter(|(facts, _)| *facts > 0)
        {
            ui.remark(format!(
                "{verb} {} by amending this commit.",
                text::count(facts, "declared fact")
            ));
        }
    } else if waiting > 0 && merged_into.is_none() {
        ui.remark(format!(
            "This commit declares {}. Run `git memory harvest`, with --amend to put it in this commit.",
            text::count(waiting, "fact")
        ));
    }
    integration::tell(ui, &workspace, merged_into, "This merge")
}
