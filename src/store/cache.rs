//! Disposable results in the git directory. A cache that is missing, damaged, from another release
//! or for other inputs reads as empty, and one that can't be written is skipped.

use std::hash::{Hash, Hasher};
use std::path::PathBuf;

use serde::Serialize;
use serde::de::DeserializeOwned;
use xxhash_rust::xxh3::xxh3_64_with_seed;

use super::{State, replace_unlocked};
use crate::git::Repo;
use crate::trace;

/// Raise this when the shape or the meaning of any cached value changes.
const LAYOUT: u64 = 8;

pub struct Cache {
    name: &'static str,
    path: PathBuf,
    /// Seeds the checksum, so that one test finds damage and other inputs alike.
    key: u64,
}

impl Cache {
    /// The cache of a value that depends only on `inputs`. Each worktree has its own, since each is
    /// at its own commit.
    pub fn new(repo: &Repo, name: &'static str, inputs: impl Hash) -> Self {
        let mut path = State::Cache.path(repo);
        if repo.git_dir != repo.common_dir {
            path.push("worktrees");
            path.extend(repo.git_dir.file_name());
        }
        path.push(name);
        Self {
            name,
            path,
            key: key((env!("CARGO_PKG_VERSION"), LAYOUT, inputs)),
        }
    }

    pub fn load<T: DeserializeOwned>(&self) -> Option<T> {
        let loaded = self.read();
        trace::cache(format_args!(
            "{}: {}",
            self.name,
            loaded.as_ref().err().unwrap_or(&"hit")
        ));
        loaded.ok()
    }

    fn read<T: DeserializeOwned>(&self) -> Result<T, &'static str> {
        let bytes = std::fs::read(&self.path).map_err(|_| "none")?;
        match bytes.split_last_chunk() {
            Some((payload, stored)) if *stored == self.checksum(payload) => {
                postcard::from_bytes(payload).map_err(|_| "of another shape")
            }
            _ => Err("for other inputs, or damaged"),
        }
    }

    pub fn save(&self, value: &impl Serialize) {
        let saved = postcard::to_stdvec(value)
            .map_err(std::io::Error::other)
            .and_then(|mut bytes| {
                bytes.extend(self.checksum(&bytes));
                replace_unlocked(&self.path, &bytes)
            });
        match saved {
            Ok(()) => trace::cache(format_args!("{}: saved", self.name)),
            Err(cause) => trace::cache(format_args!("{}: not saved: {cause}", self.name)),
        }
    }

    fn checksum(&self, payload: &[u8]) -> [u8; 8] {
        xxh3_64_with_seed(payload, self.key).to_le_bytes()
    }
}

/// A hash that stands for `parts` in a cache.
pub fn key(parts: impl Hash) -> u64 {
    /// Hashing one buffer is much quicker than streaming many small parts.
    struct Buffer(Vec<u8>);
    impl Hasher for Buffer {
        fn write(&mut self, bytes: &[u8]) {
            self.0.extend(bytes);
        }
        fn finish(&self) -> u64 {
            xxhash_rust::xxh3::xxh3_64(&self.0)
        }
    }
    let mut buffer = Buffer(Vec::with_capacity(128));
    parts.hash(&mut buffer);
    buffer.finish()
}
