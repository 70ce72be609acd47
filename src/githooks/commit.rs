//! The hooks of a commit.

use std::fs::{self, File};
use std::io::Read;
use std::path::{Path, PathBuf};

use super::notice::{Event, Notice};
use super::{framework, integration};
use crate::block::staged;
use crate::config::{self, Personal, Settings};
use crate::error::{IoContext, Result};
use crate::git::Repo;
use crate::harvest::{self, amend};
use crate::store::{Snapshot, Workspace, hazard, ledger};
use crate::{drift, limits, trace};

/// Left by pre-commit for post-commit: the commit's index was a temporary one, and the real one has the old block.
fn mend_note(repo: &Repo) -> PathBuf {
    repo.git_dir.join("MEMORY_MEND_INDEX")
}

/// For the later hooks of a commit. If the settings can't be read, pre-commit has said so.
fn open_again() -> Result<Option<Workspace>> {
    match Workspace::open() {
        Err(error) => {
            trace::fallback(format_args!("this hook is skipped: {error}"));
            Ok(None)
        }
        Ok(workspace) => Ok(workspace.has_store().then_some(workspace)),
    }
}

pub fn pre_commit(notices: &mut Vec<Notice>) -> Result<()> {
    let workspace = Workspace::open()?;
    let repo = &workspace.repo;
    if !workspace.has_store() {
        return Ok(());
    }
    let objects = repo.objects()?;
    let staged = Snapshot::of_tree(repo, &objects, repo.index_tree()?)?;
    if staged.store_tree()?.is_none() {
        return Ok(());
    }
    let hazards = hazard::in_change(&staged)?;
    if !hazards.is_empty() {
        notices.push(Notice::Hazards(hazards));
        return Ok(());
    }
    if let Err(error) = sync_block(notices, &workspace, &staged) {
        notices.push(Notice::Failure(error));
    }
    // post-commit reports on a merge, when the facts of both sides have their history.
    if let Some(head) = repo.head
        && !repo.is_merging()
    {
        notices.push(Notice::Stale(
            Event::Commit,
            drift::made_stale(repo, &objects, head, head, &staged)?,
        ));
    }
    Ok(())
}

fn sync_block(notices: &mut Vec<Notice>, workspace: &Workspace, staged: &Snapshot) -> Result<()> {
    let repo = &workspace.repo;
    let synced = staged::sync_map(workspace, staged, |path| framework::reach(repo, path))?;
    let written = synced.map.written.clone();
    if written.is_empty() {
        return Ok(());
    }
    notices.push(Notice::Rewrote(synced.map));
    // `git commit PATH` names its temporary index like this.
    let is_partial = std::env::var_os("GIT_INDEX_FILE")
        .is_some_and(|index| index.to_string_lossy().contains("next-index-"));
    if framework::is_pre_commit() {
        notices.push(Notice::BlockToStage(written));
    } else if is_partial {
        fs::write(mend_note(repo), "").on("write", mend_note(repo))?;
    }
    // `git commit -a` takes the block and not a new fact, and may then commit nothing at all.
    if synced.showed_unstaged {
        notices.push(Notice::UnstagedFacts {
            store: workspace.settings.dir.clone(),
        });
    }
    Ok(())
}

pub fn commit_msg(notices: &mut Vec<Notice>, file: &Path) -> Result<()> {
    let mut message = Vec::new();
    let opened = File::open(file).on("read", file)?;
    opened
        .take(limits::MAP_FILE.bytes as u64)
        .read_to_end(&mut message)
        .on("read", file)?;
    let message = harvest::without_comments(&String::from_utf8_lossy(&message));
    // Hooks start at the top of the work tree, so most commits need no run of git to be let through.
    if !Path::new(config::FILE).exists()
        && harvest::screened(&message, &Settings::default())
            .iter()
            .all(Result::is_ok)
    {
        return Ok(());
    }
    let Some(workspace) = open_again()? else {
        return Ok(());
    };
    let objections = harvest::screened(&message, &workspace.settings)
        .into_iter()
        .filter_map(Result::err);
    notices.extend(objections.map(Notice::BadTrailer));
    Ok(())
}

pub fn post_commit(notices: &mut Vec<Notice>) -> Result<()> {
    let Some(workspace) = open_again()? else {
        return Ok(());
    };
    let Workspace { repo, settings, .. } = &workspace;
    let Some(head) = repo.head else { return Ok(()) };
    let objects = repo.objects()?;
    if fs::remove_file(mend_note(repo)).is_ok() {
        staged::copy_blocks(&workspace, &Snapshot::of_commit(repo, &objects, head)?)?;
    }
    if repo.is_rebasing() {
        return Ok(());
    }
    let commit = objects.commit(head)?;
    // Git runs no post-merge for a merge that stopped. An amended merge is no news.
    let merged_into = match commit.parents[..] {
        [ours, _, ..] => repo.resolve("HEAD@{1}")?.filter(|&before| before == ours),
        _ => None,
    };
    let declared = harvest::screened(&commit.message, settings)
        .into_iter()
        .flatten();
    let waiting = declared
        .filter(|found| !ledger::has(&workspace, &found.id(commit.authored).identity()))
        .count();
    // An amended message may have dropped a trailer whose fact the commit still holds.
    let has_parents = commit.parents.iter().all(|&parent| objects.has(parent));
    let may_differ = waiting > 0
        || (has_parents && !ledger::entered_by(&objects, &commit, settings)?.is_empty());
    if may_differ && !repo.is_mid_operation() && Personal::of(repo)?.auto_harvest() {
        let done = amend::amend(&workspace, false)?;
        notices.push(Notice::Rewrote(done.map));
        notices.push(Notice::Amended {
            added: done.added.len(),
            dropped: done.dropped.len(),
        });
    } else if waiting > 0 && merged_into.is_none() {
        notices.push(Notice::Unharvested(Event::Commit, waiting));
    }
    integration::tell(notices, &workspace, merged_into, Event::Merge)
}
