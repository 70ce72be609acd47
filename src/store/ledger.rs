//! The ledger: one empty file for each fact that a machine has written once.
//!
//! Harvest, import and build would write the same fact on every run. Its entry here outlives it, so
//! a fact that a person edited or removed stays that way. Empty files with distinct names never
//! conflict.

use super::Workspace;
use crate::config::Settings;
use crate::error::Result;
use crate::fact::Identity;
use crate::git::{Commit, Objects, Oid};

/// Its folder in the store.
pub const FOLDER: &str = ".harvested";

/// The path of an entry, from the top of the work tree.
pub fn path(settings: &Settings, identity: &Identity) -> String {
    settings.in_store(&format!("{FOLDER}/{identity}"))
}

/// Whether the work tree has an entry for `identity`.
pub fn has(workspace: &Workspace, identity: &Identity) -> bool {
    let path = path(&workspace.settings, identity);
    workspace.root.join(&path).exists() || workspace.is_absent(&path)
}

/// Whether a commit's `tree` has one.
pub fn is_in(
    objects: &Objects,
    tree: Oid,
    settings: &Settings,
    identity: &Identity,
) -> Result<bool> {
    Ok(objects.lookup(tree, &path(settings, identity))?.is_some())
}

/// The entries that `commit` has and none of its parents.
pub fn entered_by(
    objects: &Objects,
    commit: &Commit,
    settings: &Settings,
) -> Result<Vec<Identity>> {
    let folder = settings.in_store(FOLDER);
    let Some(own) = objects.subtree(commit.tree, &folder)? else {
        return Ok(Vec::new());
    };
    let mut inherited = Vec::new();
    for &parent in &commit.parents {
        inherited.extend(objects.subtree(objects.tree_of(parent)?, &folder)?);
    }
    let mut entered = Vec::new();
    'changes: for change in objects.diff(inherited.first().copied(), Some(own), "")? {
        for &ledger in &inherited {
            if objects.lookup(ledger, &change.path)?.is_some() {
                continue 'changes;
            }
        }
        entered.push(Identity::parse(&change.path));
    }
    Ok(entered)
}
