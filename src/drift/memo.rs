//! Answers that drift keeps between runs.
//!
//! Most are functions of immutable objects, and so hold for ever. The others record the tree or the
//! commit that they hold for, and are corrected before they are used.

use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};

use super::cited::Citations;
use super::judge::Site;
use super::removal::Trace;
use crate::config::Settings;
use crate::git::{Oid, Repo};
use crate::store::cache::Cache;

pub use crate::store::cache::key;

/// Old answers are never looked up again, so past this many the memo starts afresh.
const MOST_ANSWERS: usize = 1_000_000;

#[derive(Default, Serialize, Deserialize)]
pub struct Memo {
    setting: u64,
    /// The tree that `present` and `entries` describe, and the commit in whose history `traces` and
    /// `arrivals` were found.
    pub seen: Option<(Oid, Oid)>,
    /// Whether a name is anywhere in the code.
    pub present: FxHashMap<String, bool>,
    /// What is at each cited path.
    pub entries: FxHashMap<String, Option<crate::git::Entry>>,
    /// By commit, name and cited files: a file that held the name.
    pub witnesses: FxHashMap<u64, Option<String>>,
    /// By commit, text and sources.
    pub cited: FxHashMap<u64, Citations>,
    /// By two blobs and some names.
    pub lost: FxHashMap<u64, [super::code::Loss; 2]>,
    /// By baseline and time: the commit that was current then, if it is not the baseline's parent.
    pub written_at: FxHashMap<u64, Option<Oid>>,
    /// By commit, path and name, with that path.
    pub traces: FxHashMap<u64, (String, Option<Trace>)>,
    /// By baseline and path, with that path: the commit that brought it.
    pub arrivals: FxHashMap<u64, (String, Option<Oid>)>,
}

impl Memo {
    pub fn load(site: &Site) -> Self {
        let usable = |memo: &Self| {
            memo.setting == site.setting
                && memo.lost.len() + memo.cited.len() + memo.witnesses.len() < MOST_ANSWERS
        };
        let saved = Cache::new(site.repo, "evidence", ()).load().filter(usable);
        saved.unwrap_or_else(|| Self {
            setting: site.setting,
            ..Self::default()
        })
    }

    pub fn save(&self, site: &Site) {
        Cache::new(site.repo, "evidence", ()).save(self);
    }
}

/// What every answer depends on besides the objects: the settings, and where history is cut off.
pub fn setting_key(repo: &Repo, settings: &Settings) -> u64 {
    key((
        &settings.dir,
        &settings.map_files,
        &settings.trailers,
        repo.shallow_boundary().unwrap_or_default(),
    ))
}
