//! What a merge or a rebase brought that a person should hear of.

use rustc_hash::FxHashSet;

use crate::drift::{self, Finding};
use crate::error::Result;
use crate::fact::{Fact, FactId};
use crate::git::Oid;
use crate::harvest;
use crate::store::{Record, Snapshot, Workspace};

#[derive(Default)]
pub struct News {
    pub stale: Vec<(Fact, Finding)>,
    /// Each new disagreement, as a sentence.
    pub rivals: Vec<String>,
    /// Facts that both sides harvested and one removed. Git sees only that the other added them.
    pub revived: Vec<FactId>,
    /// How many declarations wait for `harvest`.
    pub declared: usize,
}

/// The news in going from the commit `old` to the commit `new`.
pub fn between(workspace: &Workspace, old: Oid, new: Oid) -> Result<News> {
    let repo = &workspace.repo;
    let objects = repo.objects()?;
    let snapshot = Snapshot::of_commit(repo, &objects, new)?;
    let Some(store_tree) = snapshot.store_tree()? else { return Ok(News::default()) };
    let mut news = News {
        stale: drift::made_stale(repo, &objects, old, new, &snapshot)?,
        declared: super::harvest::pending(workspace, &objects, Some(&format!("{old}..{new}")))?,
        ..News::default()
    };
    let store_of = |commit| objects.subtree(objects.tree_of(commit)?, &snapshot.settings.dir);
    let changes = objects.diff(store_of(old)?, Some(store_tree), harvest::LEDGER)?;
    let changed: FxHashSet<String> = changes.iter().map(|change| snapshot.settings.in_store(&change.path)).collect();
    let parents = objects.commit(new)?.parents;
    if changed.is_empty() && parents.len() < 2 {
        return Ok(news);
    }
    let store = snapshot.store()?;
    let is_changed = |record: &&Record| record.paths.iter().any(|path| changed.contains(path));
    news.rivals =
        store.rivals().iter().filter(|rivals| rivals.records.iter().any(is_changed)).map(ToString::to_string).collect();

    // In a fast-forward, somebody else has brought the fact back on purpose or been told already.
    let sides = if parents.len() > 1 && parents[0] == old {
        parents
    } else {
        Vec::from_iter((!repo.is_ancestor(old, new)).then_some(old))
    };
    for before in sides.into_iter().filter_map(|side| store_of(side).transpose()) {
        let before = before?;
        let added = objects.diff(Some(before), Some(store_tree), harvest::LEDGER)?;
        let left_names: Vec<String> = objects.list(before)?.into_iter().map(|(name, _)| name).collect();
        for id in added
            .iter()
            .filter(|change| change.old.is_none())
            .filter_map(|change| FactId::parse(change.path.strip_suffix(".md")?))
        {
            let was_harvested = objects.lookup(before, &harvest::ledger_name(id.identity()))?.is_some();
            if was_harvested && !left_names.iter().any(|name| name.contains(id.identity())) {
                news.revived.push(id);
            }
        }
    }
    Ok(news)
}
