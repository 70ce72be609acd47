//! Finds a writer's records by id and by text, so that ten thousand changes cost ten thousand steps.

use std::hash::{Hash, Hasher};

use rustc_hash::{FxHashMap, FxHasher};

use crate::fact::{self, FactId};
use crate::store::Record;

/// Positions in the store's records, by a hash. Whoever asks must compare the records themselves.
pub struct Index {
    key: fn(&Record) -> u64,
    places: FxHashMap<u64, Vec<usize>>,
}

pub fn id_key(id: &FactId) -> u64 {
    let mut hasher = FxHasher::default();
    id.short().hash(&mut hasher);
    hasher.finish()
}

pub fn text_key(text: &str) -> u64 {
    let mut hasher = FxHasher::default();
    fact::normalised(text).for_each(|c| c.hash(&mut hasher));
    hasher.finish()
}

impl Index {
    pub fn new(records: &[Record], key: fn(&Record) -> u64) -> Self {
        let mut index = Self {
            key,
            places: FxHashMap::default(),
        };
        for (at, record) in records.iter().enumerate() {
            index.insert(record, at);
        }
        index
    }

    pub fn get(&self, key: u64) -> &[usize] {
        self.places.get(&key).map_or(&[], Vec::as_slice)
    }

    pub fn insert(&mut self, record: &Record, at: usize) {
        self.places.entry((self.key)(record)).or_default().push(at);
    }

    pub fn remove(&mut self, record: &Record, at: usize) {
        if let Some(places) = self.places.get_mut(&(self.key)(record)) {
            places.retain(|&place| place != at);
        }
    }
}
