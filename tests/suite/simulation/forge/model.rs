//! What the authors of pull requests meant. It shares no code with the product.

use std::collections::{BTreeMap, BTreeSet};

/// A fact's sentence, and its appended notes.
pub type Words = (u32, Vec<u32>);

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Fact {
    pub id: String,
    pub words: Words,
    pub tag: Option<u32>,
    pub is_pinned: bool,
    pub is_removed: bool,
    pub supersedes: Option<u32>,
    /// The words for which somebody has vouched.
    pub verified: BTreeSet<Words>,
}

/// The sentences are alike, so that git often takes one fact for a rename of another.
pub fn text(number: u32, (sentence, notes): &Words) -> String {
    let notes = notes
        .iter()
        .map(|note| format!("\n\nIt also covers case {note}."));
    format!("Rule {number} of the ledger has wording {sentence}.") + &notes.collect::<String>()
}

/// What a commit holds. Facts go by the number in their text.
#[derive(Clone, Debug, Default)]
pub struct Picture {
    pub facts: BTreeMap<u32, Fact>,
    /// The facts that trailers declare, and that nobody has harvested.
    pub waiting: BTreeSet<u32>,
    /// The wording of the prose beside the block.
    pub prose: u32,
}

impl Picture {
    pub fn present(&self) -> impl Iterator<Item = (u32, &Fact)> {
        self.facts
            .iter()
            .filter(|(_, fact)| !fact.is_removed)
            .map(|(number, fact)| (*number, fact))
    }

    pub fn successors(&self, old: u32) -> BTreeSet<u32> {
        self.present()
            .filter(|(_, fact)| fact.supersedes == Some(old))
            .map(|(number, _)| number)
            .collect()
    }

    /// The live facts that stand in the place of `old`.
    fn heirs(&self, old: u32) -> usize {
        self.successors(old)
            .into_iter()
            .map(|next| self.heirs(next).max(1))
            .sum()
    }
}

/// A request and the default branch as one, with what they disagree on.
#[derive(Debug, Default)]
pub struct Meeting {
    pub picture: Picture,
    /// Both gave one sentence, or one fact's tags, different new values. Git must conflict.
    pub clashes: BTreeSet<u32>,
    /// Both changed the words of one fact, in different places. Git may conflict.
    pub overlaps: BTreeSet<u32>,
    /// One removed a fact and the other reworded it.
    pub disputes: BTreeSet<u32>,
    /// Both removed a fact, one of them after a rewording. Their `removed:` lines differ, so git conflicts.
    pub removed_in_other_words: BTreeSet<u32>,
    /// Both superseded one fact.
    pub has_rivals: bool,
}

/// The side that changed it. `None` if both did.
fn changed<T: PartialEq + Clone>(base: &T, ours: &T, theirs: &T) -> Option<T> {
    match (ours == base, theirs == base || theirs == ours) {
        (true, _) => Some(theirs.clone()),
        (_, true) => Some(ours.clone()),
        _ => None,
    }
}

impl Meeting {
    pub fn of(base: &Picture, main: &Picture, request: &Picture) -> Self {
        let mut meeting = Self {
            picture: main.clone(),
            ..Self::default()
        };
        meeting.picture.prose = main.prose.max(request.prose);
        meeting
            .picture
            .waiting
            .extend(&request.waiting - &base.waiting);
        for (&number, theirs) in &request.facts {
            let fact = match (base.facts.get(&number), main.facts.get(&number)) {
                (Some(base), Some(ours)) => meeting.fact(number, base, ours, theirs),
                _ => theirs.clone(),
            };
            meeting.picture.facts.insert(number, fact);
        }
        let picture = &meeting.picture;
        meeting.has_rivals = picture
            .present()
            .any(|(number, _)| picture.successors(number).len() > 1 && picture.heirs(number) > 1);
        meeting
    }

    fn fact(&mut self, number: u32, base: &Fact, ours: &Fact, theirs: &Fact) -> Fact {
        let sentence = changed(&base.words.0, &ours.words.0, &theirs.words.0);
        let notes = changed(&base.words.1, &ours.words.1, &theirs.words.1);
        let tag = changed(&base.tag, &ours.tag, &theirs.tag);
        if sentence.is_none() || tag.is_none() {
            self.clashes.insert(number);
        } else if changed(&base.words, &ours.words, &theirs.words).is_none() {
            self.overlaps.insert(number);
        }
        if ours.is_removed && theirs.is_removed && !base.is_removed && ours.words != theirs.words {
            self.removed_in_other_words.insert(number);
        }
        let words = (sentence.unwrap_or_default(), notes.unwrap_or_default());
        let is_removed =
            changed(&base.is_removed, &ours.is_removed, &theirs.is_removed) == Some(true);
        if is_removed
            && ![ours, theirs]
                .iter()
                .any(|side| side.is_removed && side.words == words)
        {
            self.disputes.insert(number);
        }
        Fact {
            words,
            tag: tag.flatten(),
            is_pinned: ours.is_pinned || theirs.is_pinned,
            is_removed,
            verified: &ours.verified | &theirs.verified,
            ..ours.clone()
        }
    }
}
