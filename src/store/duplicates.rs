//! When two facts say the same thing to the same readers.

use rustc_hash::FxHashMap;

use super::{Record, Scope};
use crate::fact::{self, Status};

/// How alike two texts must be.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Likeness {
    /// But for wrapping, letter case and a final full stop. Enough to refuse the second unasked.
    Same,
    /// Also but for quotes and the punctuation after a word. `tidy` shows these before it acts.
    Retyped,
}

/// The sets of two or more `records` with one text and one agent, in the order given.
pub fn groups<'a>(
    records: impl Iterator<Item = &'a Record>,
    likeness: Likeness,
) -> Vec<Vec<&'a Record>> {
    // Normalising whole texts is slow, and only those that begin alike can be the same.
    let opening = |text: &str| {
        fact::normalised(text)
            .filter(|c| c.is_alphanumeric())
            .take(40)
            .collect()
    };
    let whole = |text: &str| match likeness {
        Likeness::Same => fact::normalised(text).collect(),
        Likeness::Retyped => gist(text),
    };
    let alike = split(records.collect(), &opening);
    alike
        .into_iter()
        .flat_map(|group| split(group, &whole))
        .collect()
}

fn split<'a>(records: Vec<&'a Record>, key: &dyn Fn(&str) -> String) -> Vec<Vec<&'a Record>> {
    let mut places = FxHashMap::default();
    let mut groups: Vec<Vec<&Record>> = Vec::new();
    for record in records {
        let place = *places
            .entry((key(&record.fact.text), &record.fact.agent))
            .or_insert(groups.len());
        match groups.get_mut(place) {
            Some(group) => group.push(record),
            None => groups.push(vec![record]),
        }
    }
    groups.retain(|group| group.len() > 1);
    groups
}

/// A text without its letter case, wrapping, quotes, and the `,`, `;`, `:` or `.` after a word.
///
/// Nothing looser is safe without a reader: "must" and "must not" are one word apart.
fn gist(text: &str) -> String {
    let text: String = fact::normalised(text)
        .filter(|c| !matches!(c, '`' | '"' | '“' | '”'))
        .collect();
    text.split(' ')
        .map(|word| word.trim_end_matches([',', ';', ':', '.']))
        .collect::<Vec<_>>()
        .join(" ")
}

/// The one of `records` that makes writing `new` pointless, if there is one.
///
/// That is a live fact with its text that reaches all of its readers. For a proposal it is also an
/// earlier proposal, open or rejected.
pub fn already_said<'a>(
    records: impl Iterator<Item = &'a Record>,
    new: &Record,
) -> Option<&'a Record> {
    let is_proposal = new.fact.status == Status::Proposed;
    let says_it = |other: &&Record| {
        (other.scope == new.scope || other.scope == Scope::Shared || is_proposal)
            && (other.fact.agent.is_none() || other.fact.agent == new.fact.agent)
            && fact::same_text(&other.fact.text, &new.fact.text)
            && other.fact.id != new.fact.id
            && !new.fact.names_as_superseded(&other.fact.id)
    };
    let other = records
        .filter(says_it)
        .min_by_key(|other| !other.is_live())?;
    (other.is_live() || (is_proposal && other.fact.status != Status::Accepted)).then_some(other)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_retyping_makes_a_duplicate() {
        assert_eq!(
            gist("Call `flush`, then\n close."),
            gist("call flush then close")
        );
        for (one, other) in [
            ("keep a < b", "keep a > b"),
            ("wait 1.5 s", "wait 15 s"),
            ("use .env", "use env"),
            ("call vec!", "call vec"),
            ("it is safe?", "it is safe."),
        ] {
            assert_ne!(gist(one), gist(other));
        }
    }
}
