//! The block and the map files of a work tree, a commit or the index.

use std::cell::OnceCell;
use std::fs;

use serde::{Deserialize, Serialize};

use super::layout;
use super::markers::locate;
use super::render::{Rendered, render};
use super::targets::{Node, Target, targets};
use crate::config::{BlockSettings, Settings, Style, Version};
use crate::error::Result;
use crate::fact::Kind;
use crate::git::{Entry, Mode};
use crate::limits;
use crate::store::cache::Cache;
use crate::store::{Snapshot, Store, Workspace};

pub fn render_store(store: &Store, settings: &Settings, version: Version) -> Rendered {
    let facts: Vec<_> = store.for_everyone().map(|record| &*record.fact).collect();
    render(&facts, settings, version)
}

/// A block as text.
#[derive(Serialize, Deserialize)]
pub struct Content {
    pub text: String,
    pub left_out: Vec<(Kind, usize)>,
    /// The bytes that it had to fit in.
    pub cap: usize,
    pub has_facts: bool,
}

impl Content {
    fn of(store: &Store, settings: &Settings, version: Version) -> Self {
        let Rendered { layout, left_out } = render_store(store, settings, version);
        Self {
            text: layout.to_string(),
            left_out,
            cap: settings.map.cap(version),
            has_facts: !store.records.is_empty(),
        }
    }
}

enum Facts<'a> {
    Read(&'a Store),
    InTree(&'a Snapshot<'a>),
}

/// The block that some facts give, in whichever version a file needs.
pub struct Blocks<'a> {
    facts: Facts<'a>,
    settings: &'a Settings,
    by_version: [OnceCell<Content>; 2],
}

impl<'a> Blocks<'a> {
    pub fn of_store(store: &'a Store, settings: &'a Settings) -> Self {
        Self {
            facts: Facts::Read(store),
            settings,
            by_version: Default::default(),
        }
    }

    pub fn of_snapshot(snapshot: &'a Snapshot<'a>) -> Self {
        Self {
            facts: Facts::InTree(snapshot),
            settings: &snapshot.settings,
            by_version: Default::default(),
        }
    }

    /// The block for a file that now holds `file`.
    pub fn for_file(&self, file: &str) -> Result<&Content> {
        let inner = match locate(file) {
            Ok(found) => found.map_or("", |found| &file[found.inner]),
            // A conflict has damaged the markers.
            Err(_) => file,
        };
        self.in_place_of(inner)
    }

    /// The block that replaces `old`. That keeps its version, unless the settings ask for another.
    pub fn in_place_of(&self, old: &str) -> Result<&Content> {
        let version = match self.settings.map {
            BlockSettings {
                version: Some(version),
                ..
            } => version,
            BlockSettings {
                style: Style::Pinned,
                ..
            } => Version::Two,
            _ => layout::version_of(old).unwrap_or_default(),
        };
        let slot = &self.by_version[version as usize];
        if let Some(content) = slot.get() {
            return Ok(content);
        }
        let content = match self.facts {
            Facts::Read(store) => Content::of(store, self.settings, version),
            Facts::InTree(snapshot) => cached(snapshot, version)?,
        };
        Ok(slot.get_or_init(|| content))
    }
}

/// Most commits change no fact.
fn cached(snapshot: &Snapshot, version: Version) -> Result<Content> {
    let settings = &snapshot.settings;
    let inputs = (snapshot.store_tree()?, settings.map, &settings.dir, version);
    let cache = Cache::new(
        snapshot.repo,
        ["block", "block-2"][version as usize],
        inputs,
    );
    if let Some(content) = cache.load() {
        return Ok(content);
    }
    let store = Store::new(snapshot.fact_files(snapshot.stored_entries()?)?);
    let content = Content::of(&store, settings, version);
    // A file that is behind a filter becomes readable with no change to the tree.
    if store.broken.is_empty() {
        cache.save(&content);
    }
    Ok(content)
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

/// Whether the block in the file at `path` is this store's, and not that of a project in a subfolder.
pub fn is_map_file(snapshot: &Snapshot, path: &str) -> Result<bool> {
    Ok(snapshot.settings.map_names().contains(&path)
        || snapshot_targets(snapshot)?
            .iter()
            .any(|target| target.path == path))
}
