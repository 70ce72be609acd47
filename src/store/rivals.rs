//! Disagreements between facts that no merge of text can see.

use std::fmt::{self, Display};

use rustc_hash::FxHashMap;

use super::{Record, Scope, Store};
use crate::fact::{self, FactId, Kind};

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Contest {
    Overviews,
    SuccessorsOf(FactId),
    SameText,
}

/// Live shared facts of which there should be one.
#[derive(Clone, Debug)]
pub struct Rivals<'a> {
    pub contest: Contest,
    pub records: Vec<&'a Record>,
}

impl Store {
    pub fn rivals(&self) -> Vec<Rivals<'_>> {
        let live = || self.live().filter(|record| record.scope == Scope::Shared);
        let mut found = vec![Rivals {
            contest: Contest::Overviews,
            records: live()
                .filter(|record| record.fact.kind == Kind::Overview)
                .collect(),
        }];

        let by_id: FxHashMap<&FactId, &Record> = self
            .records
            .iter()
            .map(|record| (&record.fact.id, record))
            .collect();
        for old in self
            .records
            .iter()
            .filter(|record| record.superseded_by.len() > 1)
        {
            // Each successor may have been superseded in turn.
            let (mut pending, mut seen, mut records) = (
                old.superseded_by.iter().collect::<Vec<_>>(),
                rustc_hash::FxHashSet::default(),
                Vec::new(),
            );
            while let Some(id) = pending.pop() {
                if let Some(record) = by_id.get(id).filter(|_| seen.insert(id)) {
                    pending.extend(&record.superseded_by);
                    records.extend(
                        (record.is_live() && record.scope == Scope::Shared).then_some(*record),
                    );
                }
            }
            found.push(Rivals {
                contest: Contest::SuccessorsOf(old.fact.id.clone()),
                records,
            });
        }

        // Normalising whole texts is slow, and only those that begin alike can be the same.
        let mut alike: FxHashMap<(String, &Option<String>), Vec<&Record>> = FxHashMap::default();
        live().for_each(|record| {
            alike
                .entry((
                    fact::normalised(&record.fact.text).take(48).collect(),
                    &record.fact.agent,
                ))
                .or_default()
                .push(record)
        });
        for group in alike.into_values().filter(|group| group.len() > 1) {
            let mut same: FxHashMap<String, Vec<&Record>> = FxHashMap::default();
            group.into_iter().for_each(|record| {
                same.entry(fact::normalised(&record.fact.text).collect())
                    .or_default()
                    .push(record)
            });
            found.extend(same.into_values().map(|records| Rivals {
                contest: Contest::SameText,
                records,
            }));
        }
        found.retain(|rivals| rivals.records.len() > 1);
        found.sort_by_key(|rivals| &rivals.records[0].fact.id);
        found
    }
}

/// One sentence, with the way out.
impl Display for Rivals<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let ids: Vec<String> = self
            .records
            .iter()
            .map(|record| record.fact.id.argument())
            .collect();
        let ids = ids.join(" and ");
        match &self.contest {
            Contest::Overviews => write!(
                f,
                "There are two overviews or more, {ids}. Combine them with `git memory edit`, then `rm` the other."
            ),
            Contest::SuccessorsOf(old) => write!(
                f,
                "{ids} both supersede {}. `git memory rm` one, or add a fact that supersedes both.",
                old.short()
            ),
            Contest::SameText => write!(f, "{ids} are duplicates. `git memory rm` one of them."),
        }
    }
}
