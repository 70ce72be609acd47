//! Which facts matter most, in general or for some files. Pure.

use std::cmp::Reverse;

use memchr::memmem::Finder;
use rustc_hash::{FxHashMap, FxHashSet};

use crate::fact::{Fact, Kind, names, source};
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

/// The live facts about these files or directories, which are given from the top of the work tree.
pub fn about_files<'a>(
    store: &'a Store,
    paths: &[String],
    agent: Option<&str>,
    limit: usize,
) -> Vec<&'a Record> {
    let mut found = citing(store.live().filter(|record| is_for(record, agent)), paths);
    found.truncate(limit);
    found
}

/// Those of `records` that cite one of `paths`, the closest first.
pub fn citing<'a>(records: impl Iterator<Item = &'a Record>, paths: &[String]) -> Vec<&'a Record> {
    let wanted = Wanted::new(paths);
    // A path in another repository's fact is a file of that repository.
    let ours = records.filter(|record| record.scope != Scope::Context);
    let mut found: Vec<_> = ours
        .filter_map(|record| Some((wanted.closeness(&record.fact)?, record)))
        .collect();
    found.sort_by_cached_key(|(closeness, Record { fact, .. })| {
        // A fact that lists many files says less about each.
        let diffuse = fact
            .sources
            .iter()
            .filter_map(|source| source.path())
            .count()
            > 3;
        let warns = matches!(fact.kind, Kind::Gotcha | Kind::Constraint);
        (
            !fact.pinned,
            *closeness,
            diffuse,
            !warns,
            Reverse(fact.written()),
        )
    });
    found.into_iter().map(|(_, record)| record).collect()
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Closeness {
    /// It cites or names the path itself, or a file below it.
    Exact,
    /// Its text gives the end of the path, which another file may share.
    Suffix,
    /// It cites a directory above the path, or a glob.
    Around,
}

/// The paths in question, arranged so that a large diff costs no more per fact than one file.
struct Wanted<'a> {
    paths: FxHashSet<&'a str>,
    suffixes: FxHashSet<&'a str>,
    ancestors: FxHashSet<&'a str>,
    /// With few paths, looking for their last components rules out most texts at once.
    names: Option<Vec<Finder<'a>>>,
}

impl<'a> Wanted<'a> {
    fn new(paths: &'a [String]) -> Self {
        let cuts = || {
            paths.iter().flat_map(|path| {
                path.match_indices('/')
                    .map(|(at, _)| (&path[..at], &path[at + 1..]))
            })
        };
        let name = |path: &'a String| Finder::new(path.rsplit('/').next().unwrap_or(path));
        Self {
            paths: paths.iter().map(String::as_str).collect(),
            suffixes: cuts().map(|(_, suffix)| suffix).collect(),
            ancestors: cuts().map(|(ancestor, _)| ancestor).collect(),
            names: (paths.len() <= 16).then(|| paths.iter().map(name).collect()),
        }
    }

    fn holds(&self, path: &str) -> bool {
        self.paths.contains(path)
            || path
                .match_indices('/')
                .any(|(at, _)| self.paths.contains(&path[..at]))
    }

    fn matches_glob(&self, pattern: &str) -> bool {
        let (Some(first), Some(last)) = (
            pattern.find(['*', '?', '{', '[']),
            pattern.rfind(['*', '?', '}', ']']),
        ) else {
            return false;
        };
        // Compiling a glob is slow, and its fixed ends nearly always settle the matter.
        let (start, end) = (
            &pattern[..first],
            pattern[last + 1..].trim_start_matches('/'),
        );
        let mut likely = self
            .paths
            .iter()
            .filter(|path| path.starts_with(start) && path.ends_with(end))
            .peekable();
        likely.peek().is_some()
            && source::glob(pattern).is_some_and(|glob| likely.any(|path| glob.is_match(path)))
    }

    fn closeness(&self, fact: &Fact) -> Option<Closeness> {
        let cited = fact
            .sources
            .iter()
            .filter_map(|source| source.path())
            .filter_map(|path| match self.holds(path) {
                true => Some(Closeness::Exact),
                false => (self.ancestors.contains(path) || self.matches_glob(path))
                    .then_some(Closeness::Around),
            });
        let may_name = self.names.as_ref().is_none_or(|names| {
            names
                .iter()
                .any(|name| name.find(fact.text.as_bytes()).is_some())
        });
        let named = names::paths(if may_name { &fact.text } else { "" }).filter_map(|path| {
            match self.holds(path) {
                true => Some(Closeness::Exact),
                false => self.suffixes.contains(path).then_some(Closeness::Suffix),
            }
        });
        cited.chain(named).min()
    }
}
