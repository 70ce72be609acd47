//! The facts that one change made stale.
//!
//! Hooks call this on every commit, so it first rules facts out from the change alone, and reads
//! history only for those that name something the change removed.

use rustc_hash::FxHashSet;

use super::judge::Site;
use super::presence::code_blobs;
use super::{Finding, Level, Reason, code, is_checked, judge_records, mentions};
use crate::error::Result;
use crate::fact::Fact;
use crate::fact::source::WILDCARDS;
use crate::git::{Change, Entry, Objects, Oid, Repo, Walk};
use crate::path::is_within;
use crate::store::{Record, Snapshot};

/// The facts of `new` that went stale since the commit `old`. `new` is the tree of `tip`, or is staged on top of it.
pub fn made_stale(
    repo: &Repo,
    objects: &Objects,
    old: Oid,
    tip: Oid,
    new: &Snapshot,
) -> Result<Vec<(Fact, Finding)>> {
    let site = Site::new(repo, objects, &new.settings, tip, new.tree);
    let (old_tree, dir) = (objects.tree_of(old)?, &new.settings.dir);
    let changes = objects.diff(Some(old_tree), Some(new.tree), dir)?;
    let removed_paths: Vec<&str> = changes
        .iter()
        .filter(|change| change.new.is_none())
        .map(|change| change.path.as_str())
        .collect();
    let removed_words = removed_words(&site, &changes);

    // A fact that arrives with a range of commits can be stale on arrival. A staged one is current.
    let is_range = old != tip;
    let arrivals = if is_range {
        objects.diff(objects.subtree(old_tree, dir)?, new.store_tree()?, "")?
    } else {
        Vec::new()
    };
    let arrived: FxHashSet<String> = arrivals
        .iter()
        .filter(|change| change.old.is_none())
        .map(|change| new.settings.in_store(&change.path))
        .collect();
    if !is_range && removed_paths.is_empty() && removed_words.is_empty() {
        return Ok(Vec::new());
    }

    let store = new.store()?;
    let has_arrived = |record: &Record| record.paths.iter().all(|path| arrived.contains(path));
    let names_removed = |fact: &Fact| {
        let mut shares_a_word = false;
        code::each_word(fact.text.as_bytes(), |word| {
            shares_a_word |= removed_words.contains(word)
        });
        shares_a_word
            && mentions::identifiers(&fact.text)
                .iter()
                .any(|name| removed_words.contains(name.as_bytes()))
    };
    let removed_parts: FxHashSet<&str> = removed_paths
        .iter()
        .flat_map(|path| path.split('/'))
        .collect();
    let may_cite_removed = |fact: &Fact| {
        let mut cited = fact
            .sources
            .iter()
            .filter_map(|source| source.path())
            .chain(mentions::paths(&fact.text));
        cited.any(|path| {
            removed_parts.contains(crate::path::file_name(path)) || path.contains(WILDCARDS)
        })
    };
    let brings_a_revert = is_range
        && store
            .records
            .iter()
            .any(|record| record.fact.commit.is_some())
        && !repo
            .commits(
                &Walk::between(old, tip)
                    .mentioning(&crate::git::REVERT_PHRASES)
                    .at_most(1),
            )?
            .is_empty();
    let is_candidate = |record: &&Record| {
        let fact = &record.fact;
        has_arrived(record)
            || names_removed(fact)
            || (!removed_paths.is_empty() && may_cite_removed(fact))
            || (brings_a_revert && fact.commit.is_some())
    };
    let candidates: Vec<&Record> = store
        .records
        .iter()
        .filter(is_candidate)
        .filter(|record| is_checked(record))
        .collect();
    if candidates.is_empty() {
        return Ok(Vec::new());
    }

    let is_new = |reason: &Reason| match reason {
        Reason::NameGone { name, .. } => removed_words.contains(name.as_bytes()),
        Reason::PathGone { path, removal } => {
            removed_paths.iter().any(|removed| is_within(removed, path) || crate::fact::Source::file(path).covers(removed))
                // It may have been renamed earlier, and removed under its new name.
                || removal.as_ref().is_some_and(|removal| removal.commit.as_ref().is_none_or(|(commit, _)| !repo.is_ancestor(*commit, old).unwrap_or(false)))
        }
        Reason::Reverted { by } => !repo.is_ancestor(*by, old).unwrap_or(false),
        _ => false,
    };
    let judged = candidates
        .iter()
        .zip(judge_records(&site, &candidates)?)
        .filter_map(|(record, mut reasons)| {
            reasons.retain(|reason| {
                reason.level() == Level::Stale && (has_arrived(record) || is_new(reason))
            });
            Some((
                record.fact.clone(),
                Finding::new(record.fact.id.clone(), reasons)?,
            ))
        });
    Ok(judged.collect())
}

/// The words that the old files of `changes` hold and the new ones don't.
fn removed_words(site: &Site, changes: &[Change]) -> FxHashSet<Vec<u8>> {
    let contents = |side: fn(&Change) -> Option<Entry>| {
        code_blobs(site, changes, side)
            .into_iter()
            .filter_map(|blob| site.text(blob).ok().flatten())
    };
    let mut words: FxHashSet<Vec<u8>> = FxHashSet::default();
    for content in contents(|change| change.old) {
        code::each_word(&content, |word| {
            if !words.contains(word) {
                words.insert(word.into());
            }
        });
    }
    for content in contents(|change| change.new).take(if words.is_empty() { 0 } else { usize::MAX })
    {
        code::each_word(&content, |word| _ = words.remove(word));
    }
    words
}
