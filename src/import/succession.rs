//! Carries over which notes replace which, so that nothing that its source retired comes in live.

use std::collections::{BTreeMap, BTreeSet};

use rustc_hash::{FxHashMap, FxHashSet};

use super::formats::Standing;
use super::{Candidate, Outcome, RETIRED, Run};
use crate::error::Result;
use crate::fact::screen::Wording;
use crate::fact::{FactId, Identity, Key};
use crate::store::Record;

/// For each fact, those that it supersedes.
type Links<'a> = BTreeMap<&'a FactId, BTreeSet<&'a FactId>>;

impl Run<'_> {
    /// Writes the links that have a new fact at either end. Between older facts, a person may have had the last word.
    pub(super) fn link(&mut self, candidates: &[Candidate]) -> Result<()> {
        let mut links = declared(candidates);
        // A record that was reworded at its source replaces the fact that its old words became.
        let present: FxHashSet<&Identity> = candidates.iter().map(|one| &one.identity).collect();
        let mut reworded: FxHashMap<&str, Vec<&Record>> = FxHashMap::default();
        for (_, record) in self
            .before
            .iter()
            .filter(|(identity, _)| !present.contains(identity))
        {
            record
                .fact
                .sources
                .iter()
                .for_each(|source| reworded.entry(source.as_str()).or_default().push(record));
        }
        for candidate in candidates
            .iter()
            .filter(|one| one.is_new() && one.note.name.is_some())
        {
            let citing = reworded
                .get(self.origin(&candidate.note).as_str())
                .into_iter()
                .flatten();
            let imported = citing.filter(|old| {
                old.superseded_by.is_empty() && self.is_marked(&old.fact.id.identity(), old.scope)
            });
            for (new, old) in imported.filter_map(|old| Some((candidate.own_fact()?, &old.fact.id)))
            {
                links.entry(new).or_default().insert(old);
            }
        }
        for (new, old) in links {
            let mut all: BTreeSet<String> = self
                .writer
                .store()
                .find(new.as_str())?
                .fact
                .supersedes
                .iter()
                .cloned()
                .collect();
            all.extend(old.iter().map(|id| id.to_string()));
            let all = Vec::from_iter(all);
            self.writer.update(new, Wording::Skipped, |document| {
                document.set_list(Key::Supersedes, &all)
            })?;
        }
        Ok(())
    }

    /// Takes back a superseded note whose successor did not come in, and points out a retired one from an earlier run.
    pub(super) fn withhold_retired(&mut self, candidates: &mut [Candidate]) -> Result<()> {
        let is_retired =
            |one: &Candidate| matches!(one.note.standing, Standing::Superseded | Standing::Retired);
        let current: FxHashSet<Identity> = candidates
            .iter()
            .filter(|one| !is_retired(one))
            .map(|one| one.identity.clone())
            .collect();
        // Taking one back can uncover the one that it replaced.
        loop {
            let live: FxHashSet<FactId> = self
                .writer
                .store()
                .live()
                .map(|record| record.fact.id.clone())
                .collect();
            let mut withheld = FxHashSet::default();
            for candidate in candidates
                .iter_mut()
                .filter(|one| is_retired(one) && !current.contains(&one.identity))
            {
                let Some(id) = candidate.own_fact().filter(|id| live.contains(id)).cloned() else {
                    continue;
                };
                let mut reason = match candidate.note.standing {
                    Standing::Superseded => {
                        "it is superseded, by a record that is not an accepted fact here".to_owned()
                    }
                    _ => RETIRED.into(),
                };
                if candidate.is_new() {
                    self.writer.remove(&id)?;
                    withheld.insert(id);
                } else if !withheld.contains(&id) {
                    reason.push_str(&format!(
                        "; an earlier import is still live: `git memory rm {}`",
                        id.argument()
                    ));
                }
                candidate.outcome = Outcome::Skipped { reason };
            }
            if withheld.is_empty() {
                return Ok(());
            }
        }
    }
}

/// The links that the notes give, from either end.
fn declared<'a>(candidates: &'a [Candidate]) -> Links<'a> {
    let mut by_name: FxHashMap<&str, Vec<&Candidate>> = FxHashMap::default();
    for (name, candidate) in candidates
        .iter()
        .filter_map(|one| Some((one.note.name.as_deref()?, one)))
    {
        by_name.entry(name).or_default().push(candidate);
    }
    let mut links = Links::new();
    for own in candidates {
        let named = |name: &String| {
            let all = by_name.get(name.as_str()).map_or(&[][..], Vec::as_slice);
            // Each category's folder of decision records can have a number 1.
            let is_near = |other: &&Candidate| other.file.place.parent() == own.file.place.parent();
            let has_near = all.iter().any(is_near);
            // mulch's compaction lists a record's own id among those it replaces.
            all.iter().copied().filter(move |other| {
                (!has_near || is_near(other)) && other.note.name != own.note.name
            })
        };
        let forward = own
            .note
            .supersedes
            .iter()
            .flat_map(named)
            .map(|old| (own, old));
        let backward = own
            .note
            .superseded_by
            .iter()
            .flat_map(named)
            .map(|new| (new, own));
        let pairs = forward
            .chain(backward)
            .filter(|(new, old)| new.is_new() || old.is_new());
        for (new, old) in pairs.filter_map(|(new, old)| new.own_fact().zip(old.own_fact())) {
            // Two that replaced each other would both vanish.
            if new != old
                && !links
                    .get(old)
                    .is_some_and(|replaced| replaced.contains(new))
            {
                links.entry(new).or_default().insert(old);
            }
        }
    }
    links
}
