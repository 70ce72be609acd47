//! Which facts matter most, in general or for some files. Pure.

use std::cmp::Reverse;

use rustc_hash::FxHashMap;

use super::about::Files;
use crate::fact::{Kind, Source};
use crate::store::{Record, Scope, Store};

/// Whether `agent` may be given the fact: it is for everyone, or for that agent.
pub fn is_for(record: &Record, agent: Option<&str>) -> bool {
    record
        .fact
        .agent
        .as_ref()
        .is_none_or(|own| agent.is_some_and(|agent| own.eq_ignore_ascii_case(agent)))
}

/// The live facts to know first: pinned ones, the overview and the agent's own, then the kinds in turn.
pub fn most_important<'a>(store: &'a Store, agent: Option<&str>, limit: usize) -> Vec<&'a Record> {
    let mut facts: Vec<&Record> = store
        .live()
        .rev()
        .filter(|record| is_for(record, agent))
        .collect();
    facts.sort_by_cached_key(|record| record.fact.is_machine_made());
    let mut turns: FxHashMap<(u8, Kind), usize> = FxHashMap::default();
    let mut ranked: Vec<_> = facts
        .into_iter()
        .map(|record| {
            let fact = &record.fact;
            let ours = record.scope != Scope::Context;
            let tier = match fact.kind {
                _ if ours && fact.pinned => 0,
                Kind::Overview if ours => 1,
                _ if fact.agent.is_some() => 2,
                Kind::Overview | Kind::Question => 4,
                _ => 3,
            };
            let turn = turns.entry((tier, fact.kind)).or_default();
            *turn += 1;
            ((tier, *turn, fact.kind), record)
        })
        .collect();
    ranked.sort_by_key(|(rank, _)| *rank);
    ranked
        .into_iter()
        .take(limit)
        .map(|(_, record)| record)
        .collect()
}

/// Those of `records` that are about one of `files`, the closest first.
pub fn citing<'a>(records: impl Iterator<Item = &'a Record>, files: &Files) -> Vec<&'a Record> {
    let mut found: Vec<_> = records
        .filter_map(|record| Some((files.tie(record)?, record)))
        .collect();
    found.sort_by_cached_key(|(tie, Record { fact, .. })| {
        // A fact that lists many files says less about each.
        let is_diffuse = fact.sources.iter().filter_map(Source::path).count() > 3;
        let warns = matches!(fact.kind, Kind::Gotcha | Kind::Constraint);
        (
            !fact.pinned,
            *tie,
            is_diffuse,
            !warns,
            Reverse(fact.written()),
        )
    });
    found.into_iter().map(|(_, record)| record).collect()
}
