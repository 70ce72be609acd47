//! The drift that facts had at an earlier commit.

use rustc_hash::FxHashSet;

use super::assess::assess;
use super::finding::Finding;
use crate::error::Result;
use crate::fact::{FactId, Identity};
use crate::git::Oid;
use crate::store::{Record, Snapshot, Workspace};

/// The findings at `commit` for the facts with these `ids`, as that commit has them.
pub fn findings_at(workspace: &Workspace, commit: Oid, ids: &[&FactId]) -> Result<Vec<Finding>> {
    if ids.is_empty() {
        return Ok(Vec::new());
    }
    let objects = workspace.repo.objects()?;
    let snapshot = Snapshot::of_commit(&workspace.repo, &objects, commit)?;
    let store = snapshot.store()?;
    let wanted: FxHashSet<Identity> = ids.iter().map(|id| id.identity()).collect();
    let records: Vec<&Record> = store
        .records
        .iter()
        .filter(|record| wanted.contains(&record.fact.id.identity()))
        .collect();
    assess(&workspace.as_of(commit, snapshot.settings), &records)
}
