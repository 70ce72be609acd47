//! Settings and facts as a commit or the index has them: the one reader of stores in trees.
//! It needs no work tree.

use std::io;

use rustc_hash::FxHashMap;

use super::cache::Cache;
use super::{FactFile, Scope, Store, is_fact_name};
use crate::config::{self, Settings};
use crate::error::{IoContext, Result};
use crate::git::{Change, Entry, Mode, Objects, Oid, Repo, Unreadable};
use crate::limits::{self, Limit};

pub(super) const NOT_A_FILE: &str =
    "it is a link or a special file, and those are never followed; put the fact itself here";

/// Below this many facts, reading their blobs is as quick as reading a cache.
const WORTH_CACHING: usize = 100;
/// How many blobs may be new before the cache is written again.
const WORTH_REWRITING: usize = 32;

pub struct Snapshot<'a> {
    pub repo: &'a Repo,
    pub objects: &'a Objects,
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
            snapshot.settings = Settings::parse(repo, &content)?;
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

    /// The fact files that are added, changed or removed since the commit `old`, by path.
    pub fn changed_since(&self, old: Option<Oid>) -> Result<Vec<Change>> {
        let before = match old {
            Some(old) => self
                .objects
                .subtree(self.objects.tree_of(old)?, &self.settings.dir)?,
            None => None,
        };
        let mut changes = self.objects.diff(before, self.store_tree()?, "")?;
        changes.retain(|change| !change.path.contains('/') && is_fact_name(&change.path));
        for change in &mut changes {
            change.path = self.settings.in_store(&change.path);
        }
        Ok(changes)
    }

    pub fn store(&self) -> Result<Store> {
        Ok(Store::new(self.fact_files(self.fact_entries()?)?))
    }

    /// Parses the given files. Texts are cached by blob, so the cache can't go out of date.
    pub fn fact_files(&self, entries: Vec<(String, Entry)>) -> Result<Vec<FactFile>> {
        let cache = (entries.len() >= WORTH_CACHING).then(|| Cache::new(self.repo, "texts", ()));
        let mut texts: FxHashMap<Oid, String> =
            cache.as_ref().and_then(Cache::load).unwrap_or_default();
        let mut files = Vec::with_capacity(entries.len());
        let mut fresh = 0;
        let used: Vec<Oid> = entries.iter().map(|(_, entry)| entry.oid).collect();
        for (path, entry) in entries {
            if entry.mode.is_file()
                && let Some(text) = texts.get(&entry.oid)
            {
                files.push(FactFile::new(path, Scope::Shared, Ok::<_, io::Error>(text)));
                continue;
            }
            let content = read_blob(self.objects, entry, limits::FACT_FILE)?;
            files.push(FactFile::new(path, Scope::Shared, content.as_deref()));
            texts.extend(content.ok().map(|text| (entry.oid, text)));
            fresh += 1;
        }
        if let Some(cache) = cache
            && fresh >= WORTH_REWRITING
        {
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
}

/// A blob's text, or why it can't serve as text.
pub(super) fn read_blob(
    objects: &Objects,
    entry: Entry,
    limit: Limit,
) -> Result<io::Result<String>, Unreadable> {
    if !entry.mode.is_file() {
        return Ok(Err(io::Error::other(NOT_A_FILE)));
    }
    objects.text(entry.oid, limit)
}
