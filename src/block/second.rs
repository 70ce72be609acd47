//! What version 2 leaves out, and where it clips. These rules are part of the stored format, so they
//! use nothing that may be tuned later, such as the words and stems of search.

use std::collections::BTreeSet;

use crate::fact::{Fact, Identity, Kind};
use crate::text;

/// The seeds of the questions that `build` asks of every repository.
const STOCK_QUESTIONS: [&str; 8] = [
    "purpose",
    "predecessor",
    "owner",
    "dependents",
    "plans",
    "invariants",
    "deployment",
    "oddities",
];
const FILLERS: [&str; 28] = [
    "a", "an", "the", "is", "are", "be", "to", "of", "in", "on", "for", "and", "it", "its", "that",
    "this", "as", "at", "by", "with", "we", "so", "must", "should", "always", "all", "because",
    "since",
];
/// Texts that differ in one of these can be opposites.
const TURNING_WORDS: [&str; 13] = [
    "not", "no", "never", "t", "cannot", "without", "only", "unless", "except", "before", "after",
    "avoid", "instead",
];
const ABBREVIATIONS: [&str; 6] = ["e.g", "i.e", "etc", "vs", "cf", "approx"];

/// Whether it is one of `build`'s questions, which nobody has reworded or pinned. They say nothing about
/// this repository.
pub fn is_stock_question(fact: &Fact) -> bool {
    let has_seed =
        |seed: &&str| Identity::seeded(&format!("build question:{seed}")) == fact.id.identity();
    fact.kind == Kind::Question
        && !fact.pinned
        && STOCK_QUESTIONS.iter().any(has_seed)
        && fact.is_machine_made()
}

/// The words that carry a text's claim, in order.
pub struct Claim(Vec<String>);

impl Claim {
    pub fn of(text: &str) -> Self {
        let mut carrying = Vec::new();
        for (at, word) in text
            .split(|c: char| !c.is_alphanumeric() && c != '_')
            .filter(|word| !word.is_empty())
            .enumerate()
        {
            let lower = word.to_lowercase();
            // A capital marks a name, unless it only opens the text.
            if word
                .chars()
                .skip(usize::from(at == 0))
                .any(char::is_uppercase)
            {
                carrying.push(word.to_owned());
            } else if !FILLERS.contains(&lower.as_str()) {
                carrying.push(lower);
            }
        }
        Self(carrying)
    }

    /// Whether the two say nearly the same: seven in ten of their words are shared, and none of the
    /// others is a number, a name or a word that turns a claim around.
    pub fn repeats(&self, other: &Self) -> bool {
        let (own, others) = (self.set(), other.set());
        let shared = own.intersection(&others).count();
        if shared < 4 || shared * 10 < (own.len() + others.len() - shared) * 7 {
            return false;
        }
        let is_telling = |word: &&str| {
            TURNING_WORDS.contains(word)
                || word.contains(|c: char| c.is_numeric() || c.is_uppercase() || c == '_')
        };
        !self.is_substitution(other) && !own.symmetric_difference(&others).any(is_telling)
    }

    /// Whether the two have other words in the same place, as "in the ledger" and "in the invoice" do.
    fn is_substitution(&self, other: &Self) -> bool {
        let is_same = |(one, other): &(&String, &String)| singular(one) == singular(other);
        let (own, others) = (self.0.iter(), other.0.iter());
        let front = own.clone().zip(others.clone()).take_while(is_same).count();
        let back = own
            .clone()
            .rev()
            .zip(others.clone().rev())
            .take_while(is_same)
            .count();
        let is_short =
            |words: &[String]| (1..=3).contains(&words.len().saturating_sub(front + back));
        let replaced = own.zip(others).filter(|pair| !is_same(pair)).count();
        (is_short(&self.0) && is_short(&other.0))
            || (self.0.len() == other.0.len() && (1..=3).contains(&replaced))
    }

    fn set(&self) -> BTreeSet<&str> {
        self.0.iter().map(|word| singular(word)).collect()
    }
}

fn singular(word: &str) -> &str {
    word.strip_suffix('s')
        .filter(|stem| stem.len() > 2 && !word.ends_with("ss"))
        .unwrap_or(word)
}

/// One line of about `chars` characters that ends with a sentence. A first sentence may take half as
/// many again, since its end is often the reason.
pub fn clip(source: &str, chars: usize) -> String {
    let line = text::one_line(source);
    let offset = |chars| line.char_indices().nth(chars).map(|(at, _)| at);
    let Some(limit) = offset(chars) else {
        return line;
    };
    let ends = sentence_ends(&line);
    let within = ends.iter().rfind(|&&end| end <= limit && end >= limit / 4);
    let utmost = offset(chars + chars / 2).unwrap_or(line.len());
    match within.or(ends.iter().find(|&&end| end > limit && end <= utmost)) {
        Some(&end) if end < line.len() => format!("{} …", &line[..end]),
        Some(_) => line,
        None => text::clip(&line, chars),
    }
}

/// The offsets at which sentences end, the last one included. A full stop in code ends none.
fn sentence_ends(line: &str) -> Vec<usize> {
    let (mut ends, mut in_code) = (Vec::new(), false);
    for (at, c) in line.char_indices() {
        let end = at + c.len_utf8();
        let is_stop = match c {
            '。' | '！' | '？' => true,
            '.' | '!' | '?' if line[end..].starts_with(' ') => {
                let word = line[..at].rsplit([' ', '(']).next().unwrap_or_default();
                !ABBREVIATIONS.contains(&word) && (word.len() > 1 || c != '.')
            }
            _ => false,
        };
        in_code ^= c == '`';
        if (is_stop && !in_code) || end == line.len() {
            ends.push(end);
        }
    }
    ends
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_repeat_is_told_from_an_opposite() {
        let claim = Claim::of("Amounts are stored as integer cents in the ledger table.");
        for (other, repeats) in [
            (
                "Amounts are always stored as integer cents in the ledger table",
                true,
            ),
            (
                "In the ledger table, an amount is stored as whole integer cents.",
                true,
            ),
            (
                "Amounts are never stored as integer cents in the ledger table.",
                false,
            ),
            (
                "Amounts are stored as integer cents in the invoice table.",
                false,
            ),
            (
                "Amounts are stored as integer cents in the ledger table 2.",
                false,
            ),
            (
                "Amounts are stored as integer cents in the ledger table A.",
                false,
            ),
            ("Amounts are rounded when the ledger is exported.", false),
        ] {
            assert_eq!(claim.repeats(&Claim::of(other)), repeats, "{other}");
        }
    }

    #[test]
    fn clipping_ends_with_a_sentence() {
        for (text, clipped) in [
            ("One two three. Four five six seven.", "One two three. …"),
            (
                "One, e.g. `a. b` and more. Four five six.",
                "One, e.g. `a. b` and more. …",
            ),
            (
                "One two three four five six.",
                "One two three four five six.",
            ),
            (
                "One two three four five six seven eight.",
                "One two three four…",
            ),
        ] {
            assert_eq!(clip(text, 20), clipped);
        }
    }
}
