//! The block and the map files of a work tree, a commit or the index.

use std::fs;

use super::render::{Rendered, render};
use super::targets::{Node, Target, targets};
use crate::config::BlockSettings;
use crate::error::Result;
use crate::git::{Entry, Mode};
use crate::limits;
use crate::store::cache::Cache;
use crate::store::{Snapshot, Store, Workspace};

pub fn render_store(store: &Store, settings: BlockSettings) -> Rendered {
    let facts: Vec<_> = store.for_everyone().map(|record| &record.fact).collect();
    render(&facts, settings)
}

/// The block that the facts give, and whether there are any. Most commits change no fact, so it is cached.
pub fn render_snapshot(snapshot: &Snapshot) -> Result<(String, bool)> {
    let cache = Cache::new(
        snapshot.repo,
        "block",
        (snapshot.store_tree()?, snapshot.settings.map),
    );
    if let Some(block) = cache.load() {
        return Ok(block);
    }
    let store = snapshot.store()?;
    let block = (
        render_store(&store, snapshot.settings.map)
            .layout
            .to_string(),
        !store.records.is_empty(),
    );
    cache.save(&block);
    Ok(block)
}

/// The working files that hold the block.
pub fn work_tree_targets(workspace: &Workspace) -> Result<Vec<Target>> {
    targets(&workspace.settings.map_files, |path| {
        if workspace.is_absent(path) {
            return Ok(Node::Absent);
        }
        let Ok(destination) = fs::read_link(workspace.root.join(path)) else {
            return Ok(workspace
                .read(path, limits::MAP_FILE)?
                .map_or(Node::Missing, Node::File));
        };
        if destination.is_absolute()
            && let Some(from_top) = workspace.inside(&destination)
        {
            return Ok(Node::Link(
                "../".repeat(path.matches('/').count()) + &from_top,
            ));
        }
        Ok(Node::Link(destination.to_string_lossy().into()))
    })
}

/// The files that hold the block in a commit or the index.
pub fn snapshot_targets(snapshot: &Snapshot) -> Result<Vec<Target>> {
    let objects = snapshot.objects;
    targets(&snapshot.settings.map_files, |path| {
        match objects.lookup(snapshot.tree, path)? {
            Some(Entry {
                oid,
                mode: Mode::Link,
            }) => Ok(Node::Link(
                String::from_utf8_lossy(&objects.blob(oid)?).into(),
            )),
            _ => Ok(snapshot.read(path)?.map_or(Node::Missing, Node::File)),
        }
    })
}
