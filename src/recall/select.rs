//! Who may be given a fact, and which facts matter most when nothing is known of the work. Pure.

use rustc_hash::FxHashMap;

use crate::fact::Kind;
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
