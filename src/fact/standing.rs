//! Which facts have been replaced, and which of the others come first.

use std::cmp::Reverse;

use rustc_hash::FxHashMap;

use super::{Fact, FactId, Identity, Kind};

/// Finds the fact that a value of `supersedes:` names.
///
/// It is matched by identity, so it survives the squash that renames a declared fact. A value typed
/// by hand may also be a unique prefix, such as the short id. The fact that it named may be gone, so of
/// a name that someone chose it must be whole words: `rule-27` never means `rule-273`.
pub struct Names<'a> {
    facts: &'a [&'a Fact],
    by_identity: FxHashMap<Identity, usize>,
}

impl<'a> Names<'a> {
    pub fn of(facts: &'a [&'a Fact]) -> Self {
        let by_identity = facts
            .iter()
            .map(|fact| fact.id.identity())
            .zip(0..)
            .collect();
        Self { facts, by_identity }
    }

    pub fn position(&self, named: &str) -> Option<usize> {
        let id = FactId::parse(named)?;
        if let Some(&at) = self.by_identity.get(&id.identity()) {
            return Some(at);
        }
        if id.hex().is_some() || named.len() < 6 {
            return None;
        }
        let mut matches =
            (0..self.facts.len()).filter(|&at| abbreviates(named, &self.facts[at].id));
        matches.next().filter(|_| matches.next().is_none())
    }
}

fn abbreviates(named: &str, id: &FactId) -> bool {
    if !id.has_prefix(named) {
        return false;
    }
    id.hex().is_some() || !id.as_str()[named.len()..].starts_with(char::is_alphanumeric)
}

/// Sorts first what people wrote, and then the newest.
pub fn precedence(fact: &Fact) -> impl Ord {
    (fact.is_machine_made(), Reverse((fact.at, &fact.id)))
}

/// The one overview among `facts`. A merge can leave two, and every reader must take the same.
pub fn overview<'a>(facts: impl IntoIterator<Item = &'a Fact>) -> Option<&'a Fact> {
    facts
        .into_iter()
        .filter(|fact| fact.kind == Kind::Overview)
        .min_by_key(|fact| precedence(fact))
}
