//! Settings, facts and map files as a commit or the index has them.

use std::io;

use rustc_hash::FxHashMap;

use super::cache::Cache;
use super::{FactFile, Scope, Store, is_fact_name};
use crate::config::{self, Settings};
use crate::error::{IoContext, Result};
use crate::git::{Entry, Missing, Mode, Objects, Oid, Repo};
use crate::limits::{self, Limit};
use crate::map::{self, Node, Target};

pub(super) const NOT_A_FILE: &str =
    "it is a link or a special file, and those are never followed; put the fact itself here";

/// Below this many facts, reading their blobs is as quick as reading a cache.
const WORTH_CACHING: usize = 100;
/// How many blobs may be new before the cache is written again.
const WORTH_REWRITING: usize = 32;

pub struct Snapshot<'a> {
    repo: &'a Repo,
    objects: &'a Objects,
    pub tree: Oid,
    pub settings: Settings,
}

impl<'a> Snapshot<'a> {
    pub fn of_commit(repo: &'a Repo, objects: &'a Objects, commit: Oid) -> Result<Self> {
        Self::of_tree(repo, objects, objects.tree_of(commit)?)
    }

    pub fn of_tree(repo: &'a Repo, objects: &'a Objects, tree: Oid) -> Result<Self> {
        let mut snapshot = Self::with_settings(repo, objects, tree, Settings::default());
        if let Some(content) = snapshot.read(config::FILE)? {
            snapshot.settings = Settings::parse(&repo.root, &content)?;
        }
        Ok(snapshot)
    }

    pub fn with_settings(
        repo: &'a Repo,
        objects: &'a Objects,
        tree: Oid,
        settings: Settings,
    ) -> Self {
        Self {
            repo,
            objects,
            tree,
            settings,
        }
    }

    /// The store's own tree, if there is a store.
    pub fn store_tree(&self) -> Result<Option<Oid>> {
        Ok(self.objects.subtree(self.tree, &self.settings.dir)?)
    }

    /// The Markdown files of the store, by path.
    pub fn fact_entries(&self) -> Result<Vec<(String, Entry)>> {
        let listed = self
            .store_tree()?
            .map(|tree| self.objects.list(tree))
            .transpose()?
            .unwrap_or_default();
        let files = listed
            .into_iter()
            .filter(|(name, entry)| is_fact_name(name) && entry.mode != Mode::Directory);
        let files: Vec<_> = files
            .map(|(name, entry)| (self.settings.in_store(&name), entry))
            .collect();
        Store::admit(files.len().saturating_sub(1), &self.settings.dir)?;
        Ok(files)
    }

    pub fn store(&self) -> Result<Store> {
        Ok(Store::new(self.fact_files(self.fact_entries()?)?))
    }

    /// The block that the facts give, and whether there are any. Most commits change no fact, so it is cached.
    pub fn block(&self) -> Result<(String, bool)> {
        let cache = Cache::named(self.repo, "block");
        let inputs = format!("{:?} {:?}", self.store_tree()?, self.settings.map);
        if let Some((_, block)) = cache
            .load::<(String, _)>()
            .filter(|(cached_for, _)| *cached_for == inputs)
        {
            return Ok(block);
        }
        let store = self.store()?;
        let block = (
            store.render(self.settings.map).layout.to_string(),
            !store.records.is_empty(),
        );
        cache.save(&(inputs, &block));
        Ok(block)
    }

    /// Parses the given files. Texts are cached by blob, so the cache can't go out of date.
    pub fn fact_files(&self, entries: Vec<(String, Entry)>) -> Result<Vec<FactFile>> {
        let cache = (entries.len() >= WORTH_CACHING).then(|| Cache::named(self.repo, "texts"));
        let mut texts: FxHashMap<Oid, String> =
            cache.as_ref().and_then(Cache::load).unwrap_or_default();
        let mut files = Vec::with_capacity(entries.len());
        let mut fresh = 0;
        let used: Vec<Oid> = entries.iter().map(|(_, entry)| entry.oid).collect();
        for (path, entry) in entries {
            if let Some(text) = texts.get(&entry.oid).filter(|_| entry.mode.is_file()) {
                files.push(FactFile::new(path, Scope::Shared, Ok::<_, io::Error>(text)));
                continue;
            }
            let content = read_blob(self.objects, entry, limits::FACT_FILE)?;
            files.push(FactFile::new(path, Scope::Shared, content.as_deref()));
            texts.extend(content.ok().map(|text| (entry.oid, text)));
            fresh += 1;
        }
        if let Some(cache) = cache.filter(|_| fresh >= WORTH_REWRITING) {
            cache.save(
                &used
                    .iter()
                    .filter_map(|oid| texts.get_key_value(oid))
                    .collect::<FxHashMap<_, _>>(),
            );
        }
        Ok(files)
    }

    /// The text of a regular file, if there is one.
    pub fn read(&self, path: &str) -> Result<Option<String>> {
        let entry = self
            .objects
            .lookup(self.tree, path)?
            .filter(|entry| entry.mode.is_file());
        entry
            .map(|entry| read_blob(self.objects, entry, limits::MAP_FILE)?.on("read", path))
            .transpose()
    }

    /// The files that hold the block.
    pub fn map_targets(&self) -> Result<Vec<Target>> {
        map::targets(&self.settings.map_files, |path| {
            match self.objects.lookup(self.tree, path)? {
                Some(Entry {
                    oid,
                    mode: Mode::Link,
                }) => Ok(Node::Link(
                    String::from_utf8_lossy(&self.objects.blob(oid)?).into(),
                )),
                _ => Ok(self.read(path)?.map_or(Node::Missing, Node::File)),
            }
        })
    }
}

/// A blob's text, or why it can't serve as text.
pub(super) fn read_blob(
    objects: &Objects,
    entry: Entry,
    limit: Limit,
) -> Result<io::Result<String>, Missing> {
    if !entry.mode.is_file() {
        return Ok(Err(io::Error::other(NOT_A_FILE)));
    }
    objects.text(entry.oid, limit)
}
