//! Keeps the result of a walk over all history, and walks only what is new.

use std::hash::Hash;

use rustc_hash::FxHashSet;
use serde::Serialize;
use serde::de::DeserializeOwned;

use super::judge::Site;
use super::memo;
use crate::error::Result;
use crate::git::{Oid, Walk};
use crate::store::cache::Cache;

/// What `walk` gives for the whole history of the site's tip, in no particular order.
///
/// `walk` takes a range, and what it says of a commit must depend on nothing but that commit and `inputs`.
pub fn walked<T: Serialize + DeserializeOwned>(
    site: &Site,
    name: &'static str,
    inputs: impl Hash,
    walk: impl FnOnce(&Walk) -> Result<Vec<(Oid, T)>>,
) -> Result<Vec<(Oid, T)>> {
    walked_unless(site, name, inputs, walk, |_| false)
}

/// The same, but nothing is kept while an item is `provisional`.
pub fn walked_unless<T: Serialize + DeserializeOwned>(
    site: &Site,
    name: &'static str,
    inputs: impl Hash,
    walk: impl FnOnce(&Walk) -> Result<Vec<(Oid, T)>>,
    provisional: impl Fn(&T) -> bool,
) -> Result<Vec<(Oid, T)>> {
    let (cache, situation) = (
        Cache::new(site.repo, name, ()),
        memo::key((site.setting, inputs)),
    );
    let saved = cache
        .load::<(u64, Oid, Vec<(Oid, T)>)>()
        .filter(|(saved_in, ..)| *saved_in == situation);
    let (mut items, range) =
        match saved.and_then(|(_, tip, items)| Some((site.dropped_since(tip)?, tip, items))) {
            Some((_, tip, items)) if tip == site.tip => return Ok(items),
            Some((dropped, tip, mut items)) => {
                let dropped: FxHashSet<Oid> = dropped.into_iter().collect();
                items.retain(|(commit, _)| !dropped.contains(commit));
                (items, Walk::between(tip, site.tip))
            }
            None => (Vec::new(), Walk::of(site.tip)),
        };
    // Commits with wrong dates can make git list a few that the old tip had too.
    let new = walk(&range)?;
    let again: FxHashSet<Oid> = new.iter().map(|(commit, _)| *commit).collect();
    items.retain(|(commit, _)| !again.contains(commit));
    items.extend(new);
    if !items.iter().any(|(_, item)| provisional(item)) {
        cache.save(&(situation, site.tip, &items));
    }
    Ok(items)
}
