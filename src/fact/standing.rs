//! Which facts have been replaced, and which of the others come first.

use std::cmp::Reverse;

use rustc_hash::FxHashMap;

use super::{Fact, FactId, Identity, Kind, Status};

/// For each fact, the positions of the accepted facts that supersede it.
///
/// `supersedes:` is matched by identity, so it survives the squash that renames a declared fact.
/// A value typed by hand may also be a unique prefix, such as the short id.
pub fn successors(facts: &[&Fact]) -> FxHashMap<usize, Vec<usize>> {
    let mut found: FxHashMap<usize, Vec<usize>> = FxHashMap::default();
    let mut claims = facts
        .iter()
        .enumerate()
        .filter(|(_, fact)| fact.status == Status::Accepted)
        .flat_map(|(at, fact)| fact.supersedes.iter().map(move |old| (at, old)))
        .peekable();
    if claims.peek().is_none() {
        return found;
    }
    let by_identity: FxHashMap<Identity, usize> = facts
        .iter()
        .enumerate()
        .map(|(at, fact)| (fact.id.identity(), at))
        .collect();
    for (successor, old) in claims {
        let Some(id) = FactId::parse(old) else {
            continue;
        };
        let by_prefix = || {
            if id.hex().is_some() || old.len() < 6 {
                return None;
            }
            let mut matches = facts
                .iter()
                .enumerate()
                .filter(|(_, fact)| fact.id.has_prefix(old));
            match (matches.next(), matches.next()) {
                (Some((only, _)), None) => Some(only),
                _ => None,
            }
        };
        if let Some(old) = by_identity
            .get(&id.identity())
            .copied()
            .or_else(by_prefix)
            .filter(|&old| old != successor)
        {
            found.entry(old).or_default().push(successor);
        }
    }
    found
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
