//! The hooks that follow a merge or a rebase.

use crate::error::Result;
use crate::git::Oid;
use crate::ops::arrival;
use crate::ops::map::{self, MapPlan};
use crate::store::Workspace;
use crate::ui::Ui;
use crate::{report, text};

pub fn post_merge(ui: &mut Ui, squashed: bool) -> Result<()> {
    let workspace = Workspace::open()?;
    let repo = &workspace.repo;
    if !workspace.has_store() || repo.is_rebasing() {
        return Ok(());
    }
    // What a squash brings is only staged, and pre-commit sees to its block and its drift.
    if squashed {
        name_revived(ui, "This squash", &arrival::revived_so_far(&workspace)?);
        return Ok(());
    }
    // A changed file would block the next pull, or the return of the stash.
    let is_pull = std::env::var("GIT_REFLOG_ACTION").is_ok_and(|action| action.starts_with("pull"));
    check_map(ui, &workspace, || {
        !is_pull && repo.resolve("MERGE_AUTOSTASH").is_none()
    });
    tell(ui, &workspace, repo.head_before(), "This merge")
}

pub fn post_rebase(ui: &mut Ui) -> Result<()> {
    let workspace = Workspace::open()?;
    if !workspace.has_store() {
        return Ok(());
    }
    check_map(ui, &workspace, || false);
    tell(ui, &workspace, workspace.repo.head_before(), "This rebase")
}

fn check_map(ui: &mut Ui, workspace: &Workspace, may_write: impl FnOnce() -> bool) {
    let checked = workspace.store().and_then(|store| {
        let has_facts = store.records.iter().any(|record| record.scope == crate::store::Scope::Shared);
        let updates = MapPlan::for_work_tree(workspace, &store, None)?.updates;
        let is_ours = |update: &&map::FileUpdate| has_facts || crate::map::locate(&update.old) != Ok(None);
        let files = updates.iter().filter(is_ours).map(|update| update.path.as_str()).collect::<Vec<_>>().join(" and ");
        if files.is_empty() {
        } else if may_write() {
            report::map_changes(ui, &map::refresh(workspace)?.report);
            ui.remark(format!("Updated the block in {files}; your next commit will include it."));
        } else {
            ui.remark(format!(
                "The block in {files} is out of date. Your next commit mends it, or run `git memory map`."
            ));
        }
        Ok(())
    });
    checked.unwrap_or_else(|error| ui.warn(error));
}

/// Reports what HEAD has brought since the commit `before`.
pub fn tell(ui: &mut Ui, workspace: &Workspace, before: Option<Oid>, event: &str) -> Result<()> {
    let Some((old, new)) = before
        .zip(workspace.repo.head)
        .filter(|(old, new)| old != new)
    else {
        return Ok(());
    };
    let news = arrival::between(workspace, old, new)?;
    super::name_stale(ui, &format!("{event} made"), &news.stale);
    news.rivals.iter().for_each(|rivals| ui.remark(rivals));
    name_revived(ui, event, &news.revived);
    if news.declared > 0 {
        ui.remark(format!(
            "{event} brought commits that declare {}. Run `git memory harvest`.",
            text::count(news.declared, "fact")
        ));
    }
    Ok(())
}

fn name_revived(ui: &mut Ui, event: &str, revived: &[crate::fact::FactId]) {
    for id in revived {
        ui.remark(format!(
            "{event} brought back a fact that one side had removed. To remove it again: git memory rm {}",
            id.argument()
        ));
    }
}
