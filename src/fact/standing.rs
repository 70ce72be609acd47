//! Which facts have been replaced.

use rustc_hash::FxHashMap;

use super::{Fact, FactId, Status};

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
    let by_identity: FxHashMap<&str, usize> = facts
        .iter()
        .enumerate()
        .map(|(at, fact)| (fact.id.identity(), at))
        .collect();
    for (successor, old) in claims {
        let Some(id) = FactId::parse(old) else {
            continue;
        };
        let by_prefix = || {
            let mut matches = facts
                .iter()
                .enumerate()
                .filter(|(_, fact)| fact.id.has_prefix(old));
            let first = (id.hex().is_none() && old.len() >= 6).then(|| matches.next())??;
            matches.next().is_none().then_some(first.0)
        };
        if let Some(old) = by_identity
            .get(id.identity())
            .copied()
            .or_else(by_prefix)
            .filter(|&old| old != successor)
        {
            found.entry(old).or_default().push(successor);
        }
    }
    found
}
