//! What a merge or a rebase brought that a person should hear of.

use rustc_hash::FxHashSet;

use crate::drift::{self, Budget, Finding, Why};
use crate::error::Result;
use crate::fact::{Fact, FactId, Identity};
use crate::git::{Incoming, Objects, Oid};
use crate::store::{Broken, Record, Scope, Snapshot, Store, Workspace, ledger};
use crate::{harvest, path};

#[derive(Default)]
pub struct News {
    pub stale: Vec<(Fact, Finding)>,
    /// Why it is not known which facts went stale.
    pub unchecked: Option<Why>,
    /// Each new disagreement, as a sentence.
    pub rivals: Vec<String>,
    pub broken: Vec<Broken>,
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
    if snapshot.store_tree()?.is_none() {
        return Ok(News::default());
    }
    let mut news = News {
        declared: harvest::pending(workspace, &objects, Some(old), new)?,
        ..News::default()
    };
    match drift::made_stale_within(old, new, &snapshot, Budget::GIT_HOOK) {
        Ok(stale) => news.stale = stale,
        Err(why) => news.unchecked = Some(why),
    }
    let changed: FxHashSet<String> = snapshot
        .changed_since(Some(old))?
        .into_iter()
        .map(|change| change.path)
        .collect();
    let parents = objects.commit(new)?.parents;
    // In a fast-forward, somebody else has brought a fact back on purpose or been told already.
    let merged = match parents[..] {
        [ours, theirs, ..] if ours == old => Some(theirs),
        _ => None,
    };
    let other = repo.rebase_onto()?.or(merged);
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
    for removal in store.disputed() {
        if removal.files().any(|file| changed.contains(&file.path)) {
            news.rivals.push(removal.to_string());
        }
    }
    news.broken = store
        .broken
        .iter()
        .filter(|broken| changed.contains(&broken.path))
        .cloned()
        .collect();
    if let Some(other) = other {
        news.revived = revived(workspace, &objects, [old, other], &store)?;
    }
    Ok(news)
}

/// The facts in the work tree that a merge or a squash, not yet committed, has brought back.
pub fn revived_so_far(workspace: &Workspace) -> Result<Vec<FactId>> {
    let objects = workspace.repo.objects()?;
    match workspace.repo.head.zip(workspace.repo.incoming(&objects)?) {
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
    let Workspace { repo, settings, .. } = workspace;
    let identity =
        |path: &str| Some(FactId::parse(path::file_name(path).strip_suffix(".md")?)?.identity());
    let held = |commit| -> Result<FxHashSet<Identity>> {
        let snapshot =
            Snapshot::with_settings(repo, objects, objects.tree_of(commit)?, settings.clone());
        Ok(snapshot
            .fact_entries()?
            .iter()
            .filter_map(|(path, _)| identity(path))
            .collect())
    };
    let has_harvested = |commit, id: &FactId| {
        ledger::is_in(objects, objects.tree_of(commit)?, settings, &id.identity())
    };
    let bases = repo.merge_bases(sides[0], &sides[1..])?;
    // A rebase gives each commit a base of its own, so it can add back even what the sides had in common.
    let mut seen_by_git = FxHashSet::default();
    if !repo.is_rebasing() {
        for &base in &bases {
            seen_by_git.extend(held(base)?);
        }
    }
    let mut found = Vec::new();
    for [side, other] in [sides, [sides[1], sides[0]]] {
        let in_side = held(side)?;
        let shared = merged
            .records
            .iter()
            .filter(|record| record.scope == Scope::Shared)
            .map(|record| &record.fact.id);
        let new: Vec<&FactId> = shared
            .filter(|id| !in_side.contains(&id.identity()) && !seen_by_git.contains(&id.identity()))
            .collect();
        if new.is_empty() {
            continue;
        }
        let deleted = repo.deleted_since(side, other, &settings.dir)?;
        let deleted: FxHashSet<Identity> =
            deleted.iter().filter_map(|path| identity(path)).collect();
        for id in new {
            // A squash hides the deletion, but keeps the ledger's entry.
            let mut is_newly_entered = has_harvested(side, id)?;
            for &base in &bases {
                is_newly_entered = is_newly_entered && !has_harvested(base, id)?;
            }
            if is_newly_entered || deleted.contains(&id.identity()) {
                found.push(id.clone());
            }
        }
    }
    found.sort();
    found.dedup();
    Ok(found)
}
