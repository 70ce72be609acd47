//! Reads commits, trees and blobs without starting git, and so without ever fetching.

use std::cmp::Ordering;
use std::path::Path;

use git2::{ObjectFormat, Odb, Repository};

use super::Oid;
use crate::error::{Error, Result};
use crate::limits::Limit;
use crate::time::Timestamp;

/// An object that a shallow or partial clone does not have.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Missing(pub Oid);

impl From<Missing> for Error {
    fn from(Missing(oid): Missing) -> Self {
        Error::failed(format!("Object {} is not in this clone.", oid.short())).hint(
            "In a shallow clone run `git fetch --unshallow`; in a partial one, `git fetch --refetch --no-filter`.",
        )
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Serialize, serde::Deserialize)]
pub enum Mode {
    File,
    Executable,
    Link,
    Directory,
    Submodule,
}

impl Mode {
    pub(super) fn from_bits(bits: i32) -> Self {
        match bits {
            0o100_755 => Self::Executable,
            0o120_000 => Self::Link,
            0o040_000 => Self::Directory,
            0o160_000 => Self::Submodule,
            _ => Self::File,
        }
    }

    pub fn is_file(self) -> bool {
        matches!(self, Self::File | Self::Executable)
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Serialize, serde::Deserialize)]
pub struct Entry {
    pub oid: Oid,
    pub mode: Mode,
}

impl Entry {
    fn of(entry: &git2::TreeEntry) -> Self {
        Self {
            oid: Oid(entry.id()),
            mode: Mode::from_bits(entry.filemode()),
        }
    }
}

/// A path, other than a directory, that differs between two trees.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Change {
    pub path: String,
    pub old: Option<Entry>,
    pub new: Option<Entry>,
}

impl Change {
    /// Its path and each directory above it.
    pub fn paths(&self) -> impl Iterator<Item = &str> {
        self.path
            .match_indices('/')
            .map(|(end, _)| &self.path[..end])
            .chain([self.path.as_str()])
    }
}

#[derive(Clone, Debug)]
pub struct Commit {
    pub oid: Oid,
    pub tree: Oid,
    pub parents: Vec<Oid>,
    pub author: String,
    pub authored: Timestamp,
    pub committed: Timestamp,
    pub message: String,
}

impl Commit {
    pub fn subject(&self) -> &str {
        self.message.lines().next().unwrap_or_default()
    }
}

pub struct Objects(Repository);

impl Objects {
    /// Opens an `objects` directory, with its packs and alternates.
    pub fn open(directory: &Path, sha256: bool) -> Result<Self> {
        // Git does not rehash what it reads either.
        git2::opts::strict_hash_verification(false);
        let open = || {
            let odb = Odb::new_ext(if sha256 {
                ObjectFormat::Sha256
            } else {
                ObjectFormat::Sha1
            })?;
            odb.add_disk_alternate(&directory.to_string_lossy())?;
            Repository::from_odb(odb)
        };
        open().map(Self).map_err(|cause| {
            Error::failed(format!(
                "Cannot read {}: {}.",
                directory.display(),
                cause.message()
            ))
        })
    }

    pub fn blob(&self, oid: Oid) -> Result<Vec<u8>, Missing> {
        self.0
            .odb()
            .and_then(|odb| odb.read(oid.0).map(|blob| blob.data().to_vec()))
            .map_err(|_| Missing(oid))
    }

    /// A blob's text, or why it can't serve as text. One that is past `limit` is not read.
    pub fn text(&self, oid: Oid, limit: Limit) -> Result<std::io::Result<String>, Missing> {
        Ok(match limit.admit(self.size(oid)?) {
            Ok(()) => limit.text(self.blob(oid)?),
            Err(too_large) => Err(too_large),
        })
    }

    /// An object's size, without reading it.
    pub fn size(&self, oid: Oid) -> Result<usize, Missing> {
        self.0
            .odb()
            .and_then(|odb| odb.read_header(oid.0))
            .map(|(size, _)| size)
            .map_err(|_| Missing(oid))
    }

    /// The commit whose name begins with `hex`, if there is exactly one.
    pub fn commit_named(&self, hex: &str) -> Option<Commit> {
        self.commit(Oid(self.0.find_commit_by_prefix(hex).ok()?.id()))
            .ok()
    }

    pub fn commit(&self, oid: Oid) -> Result<Commit, Missing> {
        let commit = self.0.find_commit(oid.0).map_err(|_| Missing(oid))?;
        let author = commit.author();
        Ok(Commit {
            oid,
            tree: Oid(commit.tree_id()),
            parents: commit.parent_ids().map(Oid).collect(),
            author: String::from_utf8_lossy(author.name_bytes()).into(),
            authored: Timestamp::from_seconds(author.when().seconds()),
            committed: Timestamp::from_seconds(commit.time().seconds()),
            message: String::from_utf8_lossy(commit.message_bytes()).into(),
        })
    }

    pub fn tree_of(&self, commit: Oid) -> Result<Oid, Missing> {
        self.0
            .find_commit(commit.0)
            .map(|commit| Oid(commit.tree_id()))
            .map_err(|_| Missing(commit))
    }

    fn tree(&self, oid: Oid) -> Result<git2::Tree<'_>, Missing> {
        self.0.find_tree(oid.0).map_err(|_| Missing(oid))
    }

    /// One directory's entries, in git's order.
    pub fn list(&self, tree: Oid) -> Result<Vec<(String, Entry)>, Missing> {
        let mut entries = Vec::new();
        self.each_entry(tree, |name, entry| entries.push((name.into(), entry)))?;
        Ok(entries)
    }

    pub fn each_entry(&self, tree: Oid, mut visit: impl FnMut(&str, Entry)) -> Result<(), Missing> {
        self.tree(tree)?.iter().for_each(|entry| {
            visit(
                &String::from_utf8_lossy(entry.name_bytes()),
                Entry::of(&entry),
            )
        });
        Ok(())
    }

    pub fn lookup(&self, tree: Oid, path: &str) -> Result<Option<Entry>, Missing> {
        let mut found = Entry {
            oid: tree,
            mode: Mode::Directory,
        };
        for name in path.split('/') {
            if found.mode != Mode::Directory {
                return Ok(None);
            }
            let Some(entry) = self
                .tree(found.oid)?
                .get_name_bytes(name.as_bytes())
                .map(|entry| Entry::of(&entry))
            else {
                return Ok(None);
            };
            found = entry;
        }
        Ok(Some(found))
    }

    /// The directory at `path`, if there is one.
    pub fn subtree(&self, tree: Oid, path: &str) -> Result<Option<Oid>, Missing> {
        Ok(self
            .lookup(tree, path)?
            .filter(|entry| entry.mode == Mode::Directory)
            .map(|entry| entry.oid))
    }

    /// Every file in `tree`, leaving out the directory `skip`.
    pub fn files(&self, tree: Oid, skip: &str) -> Result<Vec<(String, Entry)>, Missing> {
        Ok(self
            .diff(None, Some(tree), skip)?
            .into_iter()
            .filter_map(|change| Some((change.path, change.new?)))
            .collect())
    }

    /// What differs between two trees, leaving out the directory `skip`. `None` is the empty tree.
    pub fn diff(
        &self,
        old: Option<Oid>,
        new: Option<Oid>,
        skip: &str,
    ) -> Result<Vec<Change>, Missing> {
        let mut changes = Vec::new();
        let mut pending = vec![(String::new(), old, new)];
        while let Some((prefix, old, new)) = pending.pop() {
            let (old, new) = (
                old.map(|oid| self.tree(oid)).transpose()?,
                new.map(|oid| self.tree(oid)).transpose()?,
            );
            let (mut olds, mut news) = (
                old.iter().flatten().peekable(),
                new.iter().flatten().peekable(),
            );
            loop {
                let (old, new) = match (olds.peek(), news.peek()) {
                    (None, None) => break,
                    (Some(_), None) => (olds.next(), None),
                    (None, Some(_)) => (None, news.next()),
                    (Some(old), Some(new)) => match old.cmp(new) {
                        Ordering::Less => (olds.next(), None),
                        Ordering::Greater => (None, news.next()),
                        Ordering::Equal => (olds.next(), news.next()),
                    },
                };
                let (before, after) = (old.as_ref().map(Entry::of), new.as_ref().map(Entry::of));
                let Some(named) = old.or(new).filter(|_| before != after) else {
                    continue;
                };
                let path = format!("{prefix}{}", String::from_utf8_lossy(named.name_bytes()));
                // Git orders a directory apart from a file of the same name, so both sides are of one sort.
                if Entry::of(&named).mode != Mode::Directory {
                    changes.push(Change {
                        path,
                        old: before,
                        new: after,
                    });
                } else if path != skip {
                    pending.push((
                        path + "/",
                        before.map(|entry| entry.oid),
                        after.map(|entry| entry.oid),
                    ));
                }
            }
        }
        changes.sort_by(|one, other| one.path.cmp(&other.path));
        Ok(changes)
    }

    /// What `commit` changed against its first parent, leaving out the directory `skip`.
    pub fn changes_of(&self, commit: &Commit, skip: &str) -> Result<Vec<Change>, Missing> {
        let parent = commit
            .parents
            .first()
            .map(|&parent| self.tree_of(parent))
            .transpose()?;
        self.diff(parent, Some(commit.tree), skip)
    }
}
