//! Merges whole stores, file by file, without git's guesses about renames.

use std::collections::{BTreeMap, BTreeSet};

use super::{Later, Markers, Sides, merge_fact};
use crate::fact::{Fact, Identity, Status};
use crate::path;
use crate::store::removals;

/// The contents of fact files, by their paths in the store.
pub type Files = BTreeMap<String, String>;

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Fate {
    Kept(String),
    Removed,
    /// With its conflict markers, unless it is a removal in dispute. `None` if a side is not a readable fact, which leaves it to git.
    Conflict(Option<String>),
    /// One side removed it, and the other gave it this new content.
    Disputed(String),
}

/// What becomes of each file that any side has.
pub fn merge_store(
    stores: Sides<&Files>,
    later: Later,
    markers: &Markers,
) -> BTreeMap<String, Fate> {
    let renames = [
        renames(stores.base, stores.ours),
        renames(stores.base, stores.theirs),
    ];
    let new_name = |name: &'_ str| {
        renames
            .iter()
            .find_map(|renames| renames.get(name).copied())
            .unwrap_or(name)
            .to_owned()
    };
    let stores = stores.map(|files| {
        files
            .iter()
            .map(|(name, content)| (new_name(name), content.as_str()))
            .collect::<BTreeMap<_, _>>()
    });

    let names: BTreeSet<&String> = stores
        .base
        .keys()
        .chain(stores.ours.keys())
        .chain(stores.theirs.keys())
        .collect();
    let fate = |name: &String| {
        let files = stores.as_ref().map(|files| files.get(name).copied());
        match (files.trivial(), files.ours, files.theirs) {
            (Some(file), ..) => file.map_or(Fate::Removed, |file| Fate::Kept(file.into())),
            (_, Some(_), Some(_)) => {
                match merge_fact(files.map(Option::unwrap_or_default), later, markers) {
                    Some(merged) if merged.clean => Fate::Kept(merged.text),
                    merged => Fate::Conflict(merged.map(|merged| merged.text)),
                }
            }
            (_, ours, theirs) => {
                let changed = ours.or(theirs).unwrap_or_default();
                if removals::is_tombstone(name)
                    && parse(changed, name).is_some_and(|fact| fact.removed.is_some())
                {
                    // One side ran `rm`, and the other deleted the file.
                    Fate::Kept(changed.into())
                } else if is_bookkeeping(files.base.unwrap_or_default(), changed) {
                    Fate::Removed
                } else {
                    Fate::Disputed(changed.into())
                }
            }
        }
    };
    let old_names = renames
        .iter()
        .flat_map(BTreeMap::keys)
        .map(|name| ((*name).to_owned(), Fate::Removed));
    old_names
        .chain(names.into_iter().map(|name| (name.clone(), fate(name))))
        .collect()
}

fn parse(file: &str, name: &str) -> Option<Fact> {
    let name = path::file_name(name);
    Fact::parse(file, name.rsplit_once('.').map_or(name, |(stem, _)| stem))
        .ok()
        .flatten()
}

/// The files that `side` holds under a new name. Only the id shows that.
fn renames<'a>(base: &'a Files, side: &'a Files) -> BTreeMap<&'a str, &'a str> {
    let only_in = |one: &'a Files, other: &'a Files| {
        let files = one
            .iter()
            .filter(move |(name, _)| !other.contains_key(*name));
        files.filter_map(|(name, file)| Some((parse(file, name)?.id.identity(), name.as_str())))
    };
    let added: BTreeMap<Identity, &str> = only_in(side, base).collect();
    only_in(base, side)
        .filter_map(|(identity, name)| Some((name, *added.get(&identity)?)))
        .collect()
}

/// Whether a change claims nothing new and does not ask for the fact to stay, so that a removal beats it.
fn is_bookkeeping(base: &str, changed: &str) -> bool {
    parse(base, "unnamed")
        .zip(parse(changed, "unnamed"))
        .is_some_and(|(old, new)| {
            let wanted = (new.pinned && !old.pinned)
                || (new.status == Status::Accepted && old.status != Status::Accepted);
            !wanted && (new.is_derived() || old.text_digest() == new.text_digest())
        })
}

#[cfg(test)]
mod tests {
    use super::*;

    fn file(id: &str, front: &str, text: &str) -> String {
        format!("---\nid: {id}\nkind: gotcha\n{front}---\n\n{text}\n")
    }

    #[test]
    fn removal_beats_a_verification_but_not_new_text_and_real_renames_are_followed() {
        let files = |files: &[(&str, String)]| {
            files
                .iter()
                .map(|(name, file)| ((*name).to_owned(), file.clone()))
                .collect::<Files>()
        };
        let stores = Sides {
            base: files(&[
                ("a", file("a", "", "A")),
                ("b", file("b", "", "B")),
                ("c", file("c", "", "C")),
            ]),
            ours: files(&[("new", file("new", "", "A")), ("moved", file("c", "", "C"))]),
            theirs: files(&[
                ("a", file("a", "verified: 1\n", "A")),
                ("b", file("b", "", "B2")),
                ("c", file("c", "", "C2")),
            ]),
        };
        let fates = merge_store(
            stores.as_ref(),
            &|_, _| std::cmp::Ordering::Equal,
            &Markers::default(),
        );
        let expected = [
            Fate::Removed,
            Fate::Disputed(file("b", "", "B2")),
            Fate::Removed,
            Fate::Kept(file("c", "", "C2")),
            Fate::Kept(file("new", "", "A")),
        ];
        assert_eq!(fates.into_values().collect::<Vec<_>>(), expected);
    }
}
