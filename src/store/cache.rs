//! Disposable results in the git directory. A cache that is missing, damaged or from another
//! release reads as empty, and one that can't be written is skipped.

use std::path::PathBuf;

use serde::Serialize;
use serde::de::DeserializeOwned;
use xxhash_rust::xxh3::{xxh3_64, xxh3_64_with_seed};

use super::disk;
use crate::git::Repo;

/// Raise this when the shape or the meaning of any cached value changes.
const LAYOUT: u64 = 7;

pub struct Cache(PathBuf);

impl Cache {
    /// Each worktree has its own, since each is at its own commit.
    pub fn named(repo: &Repo, name: &str) -> Self {
        let worktree = repo
            .git_dir
            .file_name()
            .filter(|_| repo.git_dir != repo.common_dir);
        let directory = repo.state_dir().join("cache");
        Self(
            worktree
                .map_or(directory.clone(), |name| {
                    directory.join("worktrees").join(name)
                })
                .join(name),
        )
    }

    pub fn load<T: DeserializeOwned>(&self) -> Option<T> {
        let bytes = std::fs::read(&self.0).ok()?;
        let (payload, stored) = bytes.split_last_chunk()?;
        (*stored == checksum(payload)).then(|| postcard::from_bytes(payload).ok())?
    }

    pub fn save(&self, value: &impl Serialize) {
        if let Ok(mut bytes) = postcard::to_stdvec(value) {
            bytes.extend(checksum(&bytes));
            let _ = disk::replace_unlocked(&self.0, &bytes);
        }
    }
}

fn checksum(payload: &[u8]) -> [u8; 8] {
    xxh3_64_with_seed(
        payload,
        xxh3_64(env!("CARGO_PKG_VERSION").as_bytes()) ^ LAYOUT,
    )
    .to_le_bytes()
}
