//! What a merge or a rebase brought that a person should hear of.

use rustc_hash::FxHashSet;

use crate::drift::{self, Finding};
use crate::error::Result;
use crate::fact::{Fact, FactId};
use crate::git::{Incoming, Objects, Oid};
use crate::harvest;
use crate::store::{Record, Scope, Snapshot, Store, Workspace};

#[derive(Default)]
pub struct News {
    pub stale: Vec<(Fact, Finding)>,
    /// Each new disagreement, as a sentence.
    pub rivals: Vec<String>,
    /// Facts that both sides got separately and one removed. Git sees only that the other added them.
    pub revived: Vec<FactId>,
    /// How many declarations wait for `harvest`.
    pub declared: usize,
}

/// The news in going from the commit `old` to the commit `new`.
pub fn between(workspace: &Workspace, old: Oid, new: Oid) -> Result<News> {
    let repo = &workspace.repo;
    let objects = repo.objects()?;
    let snapshot = Snapshot::of_commit(repo, &objects, new)?;
    let Some(store_tree) = snapshot.store_tree()? else {
        return Ok(News::default());
    };
    let mut news = News {
        stale: drift::made_stale(repo, &objects, old, new, &snapshot)?,
        declared: super::harvest::pending(workspace, &objects, Some(&format!("{old}..{new}")))?,
        ..News::default()
    };
    let store_of = |commit| objects.subtree(objects.tree_of(commit)?, &snapshot.settings.dir);
    let changes = objects.diff(store_of(old)?, Some(store_tree), harvest::LEDGER)?;
    let changed: FxHashSet<String> = changes
        .iter()
        .map(|change| snapshot.settings.in_store(&change.path))
        .collect();
    let parents = objects.commit(new)?.parents;
    // In a fast-forward, somebody else has brought a fact back on purpose or been told already.
    let other = repo
        .rebase_onto()
        .or(parents.get(1).copied().filter(|_| parents[0] == old));
    if changed.is_empty() && other.is_none() {
        return Ok(news);
    }
    let store = snapshot.store()?;
    let is_changed = |record: &&Record| record.paths.iter().any(|path| changed.contains(path));
    news.rivals = store
        .rivals()
        .iter()
        .filter(|rivals| rivals.records.iter().any(is_changed))
        .map(ToString::to_string)
        .collect();
    if let Some(other) = other {
        news.revived = revived(workspace, &objects, [old, other], &store)?;
    }
    Ok(news)
}

/// The facts in the work tree that a merge or a squash, not yet committed, has brought back.
pub fn revived_so_far(workspace: &Workspace) -> Result<Vec<FactId>> {
    let objects = workspace.repo.objects()?;
    match workspace.repo.head.zip(workspace.repo.incoming(&objects)) {
        Some((head, Incoming::Merge(theirs))) => {
            revived(workspace, &objects, [head, theirs], &workspace.store()?)
        }
        _ => Ok(Vec::new()),
    }
}

/// The facts of `merged` that one of the `sides` had removed. Git can't see a removal if the base lacks the
/// fact too, as it does when a harvest, a pick or a squash gave it to each side on its own.
fn revived(
    workspace: &Workspace,
    objects: &Objects,
    sides: [Oid; 2],
    merged: &Store,
) -> Result<Vec<FactId>> {
    let (repo, dir) = (&workspace.repo, &workspace.settings.dir);
    let identity = |path: &str| {
        Some(
            FactId::parse(path.rsplit('/').next()?.strip_suffix(".md")?)?
                .identity()
                .to_owned(),
        )
    };
    let held = |commit| -> Result<FxHashSet<String>> {
        let store = objects.subtree(objects.tree_of(commit)?, dir)?;
        let names = store
            .map(|tree| objects.list(tree))
            .transpose()?
            .unwrap_or_default();
        Ok(names
            .iter()
            .filter_map(|(name, _)| identity(name))
            .collect())
    };
    let has_harvested = |commit, id: &FactId| {
        let entry = workspace
            .settings
            .in_store(&harvest::ledger_name(id.identity()));
        objects
            .tree_of(commit)
            .and_then(|tree| objects.lookup(tree, &entry))
            .is_ok_and(|entry| entry.is_some())
    };
    let bases = repo.merge_bases(sides[0], &sides[1..]);
    // A rebase gives each commit a base of its own, so it can add back even what the sides had in common.
    let seen_by_git = if repo.is_rebasing() { &[][..] } else { &bases };
    let in_bases = seen_by_git
        .iter()
        .map(|&base| held(base))
        .collect::<Result<Vec<_>>>()?;
    let mut found = Vec::new();
    for [side, other] in [sides, [sides[1], sides[0]]] {
        let in_side = held(side)?;
        let shared = merged
            .records
            .iter()
            .filter(|record| record.scope == Scope::Shared)
            .map(|record| &record.fact.id);
        let mut new: Vec<&FactId> = shared
            .filter(|id| {
                !in_bases
                    .iter()
                    .chain([&in_side])
                    .any(|held| held.contains(id.identity()))
            })
            .collect();
        if new.is_empty() {
            continue;
        }
        let deleted: FxHashSet<String> = repo
            .deleted_since(side, other, dir)?
            .iter()
            .filter_map(|path| identity(path))
            .collect();
        // A squash hides the deletion, but keeps the ledger's entry.
        new.retain(|id| {
            deleted.contains(id.identity())
                || (has_harvested(side, id) && !bases.iter().any(|&base| has_harvested(base, id)))
        });
        found.extend(new.into_iter().cloned());
    }
    found.sort();
    found.dedup();
    Ok(found)
}
