//! What people meant by their changes, and so what combining them must give.
//!
//! It shares no code with the product and knows nothing of files, lines or diffs.

use std::collections::{BTreeMap, BTreeSet};

/// One wording of a sentence: its own number, which is the greatest, and those of the wordings that it replaced.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Wording(pub BTreeSet<u32>);

impl Wording {
    pub fn number(&self) -> u32 {
        self.0.last().copied().unwrap_or_default()
    }

    pub fn replaced_by(&self, number: u32) -> Self {
        Self(self.0.iter().copied().chain([number]).collect())
    }
}

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Fact {
    pub id: String,
    pub supersedes: Option<String>,
    pub sentences: Vec<Wording>,
    /// Appended paragraphs. Their order is the product's choice.
    pub notes: Vec<u32>,
    pub tags: BTreeSet<String>,
    /// A commit's name.
    pub verified: Option<String>,
}

impl Fact {
    pub fn says_the_same(&self, other: &Self) -> bool {
        self.sentences == other.sentences && self.notes == other.notes
    }
}

/// What a commit holds. Facts go by the number in their text.
#[derive(Clone, Debug, Default)]
pub struct Picture {
    pub facts: BTreeMap<u32, Fact>,
    pub prose: Vec<Wording>,
    pub harvested: BTreeSet<u32>,
    /// The facts that this line of work has seen removed, whether or not git can still tell.
    pub removed: BTreeSet<u32>,
}

/// Whether a person has to step in.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub enum Need {
    #[default]
    Nobody,
    /// Nobody disagrees, but a squash, a pick or a rebase has left git a base that can't show it.
    Perhaps,
    /// Two people changed one thing differently.
    Person,
}

#[derive(Clone, Debug)]
pub struct Sentence {
    pub need: Need,
    /// Where the sides disagree, a wording that would replace both.
    pub meant: Wording,
}

#[derive(Clone, Debug, Default)]
pub struct Verdict {
    pub need: Need,
    /// One side has no such fact any more, and the other changed its text.
    pub is_disputed: bool,
    pub meant: Option<Fact>,
    pub sentences: Vec<Sentence>,
}

/// What is to be combined.
#[derive(Clone, Copy)]
pub struct Three<'a> {
    pub base: &'a Picture,
    pub ours: &'a Picture,
    pub theirs: &'a Picture,
}

fn sentence(base: Option<&Wording>, ours: &Wording, theirs: &Wording) -> Sentence {
    let need = match () {
        _ if ours == theirs || base == Some(theirs) => {
            return Sentence {
                need: Need::Nobody,
                meant: ours.clone(),
            };
        }
        _ if base == Some(ours) => {
            return Sentence {
                need: Need::Nobody,
                meant: theirs.clone(),
            };
        }
        _ if ours.0.is_subset(&theirs.0) || theirs.0.is_subset(&ours.0) => Need::Perhaps,
        _ => Need::Person,
    };
    Sentence {
        need,
        meant: Wording(&ours.0 | &theirs.0),
    }
}

/// What either side added, and what neither removed.
fn members<'a, T: Ord + Clone + 'a, I: IntoIterator<Item = &'a T>>(sides: [I; 3]) -> BTreeSet<T> {
    let [base, ours, theirs] = sides.map(|side| side.into_iter().cloned().collect::<BTreeSet<T>>());
    &(&ours & &theirs) | &(&(&ours | &theirs) - &base)
}

impl Three<'_> {
    pub fn numbers(&self) -> BTreeSet<u32> {
        self.ours
            .facts
            .keys()
            .chain(self.theirs.facts.keys())
            .copied()
            .collect()
    }

    pub fn versions(&self, number: u32) -> [Option<&Fact>; 3] {
        [self.base, self.ours, self.theirs].map(|side| side.facts.get(&number))
    }

    pub fn prose(&self) -> Vec<Sentence> {
        let sides = self
            .ours
            .prose
            .iter()
            .zip(&self.theirs.prose)
            .zip(&self.base.prose);
        sides
            .map(|((ours, theirs), base)| sentence(Some(base), ours, theirs))
            .collect()
    }

    pub fn harvested(&self) -> BTreeSet<u32> {
        members([
            &self.base.harvested,
            &self.ours.harvested,
            &self.theirs.harvested,
        ])
    }

    pub fn fact(&self, number: u32) -> Verdict {
        match self.versions(number) {
            [base, Some(ours), Some(theirs)] => {
                let pairs = ours.sentences.iter().zip(&theirs.sentences).enumerate();
                let sentences: Vec<Sentence> = pairs
                    .map(|(at, (one, other))| {
                        sentence(base.map(|base| &base.sentences[at]), one, other)
                    })
                    .collect();
                let nothing = Fact::default();
                let base = base.unwrap_or(&nothing);
                let meant = Fact {
                    sentences: sentences
                        .iter()
                        .map(|sentence| sentence.meant.clone())
                        .collect(),
                    notes: members([&base.notes, &ours.notes, &theirs.notes])
                        .into_iter()
                        .collect(),
                    tags: members([&base.tags, &ours.tags, &theirs.tags]),
                    ..ours.clone()
                };
                let need = sentences
                    .iter()
                    .map(|sentence| sentence.need)
                    .max()
                    .unwrap();
                Verdict {
                    need,
                    is_disputed: false,
                    meant: Some(meant),
                    sentences,
                }
            }
            [None, ours, theirs] => Verdict {
                meant: ours.or(theirs).cloned(),
                ..Verdict::default()
            },
            [Some(base), ours, theirs] => {
                match ours.or(theirs).filter(|kept| !kept.says_the_same(base)) {
                    None => Verdict::default(),
                    Some(changed) => {
                        // A pick can also change a fact that never came here.
                        let was_removed = [self.ours, self.theirs]
                            .iter()
                            .any(|side| side.removed.contains(&number));
                        let is_reordered = changed.sentences == base.sentences
                            && BTreeSet::from_iter(&changed.notes)
                                == BTreeSet::from_iter(&base.notes);
                        Verdict {
                            need: if was_removed && !is_reordered {
                                Need::Person
                            } else {
                                Need::Perhaps
                            },
                            is_disputed: true,
                            meant: Some(changed.clone()),
                            sentences: Vec::new(),
                        }
                    }
                }
            }
        }
    }

    /// The new verifications that are of the words of `merged`, or else the old one.
    pub fn verifications(&self, number: u32, merged: &Fact) -> Vec<Option<String>> {
        let [base, ours, theirs] = self.versions(number);
        let old = base.and_then(|base| base.verified.clone());
        let holds = |side: &&Fact| {
            side.verified != old && (side.verified.is_none() || side.says_the_same(merged))
        };
        let new: Vec<_> = [ours, theirs]
            .into_iter()
            .flatten()
            .filter(holds)
            .map(|side| side.verified.clone())
            .collect();
        if new.is_empty() { vec![old] } else { new }
    }

    /// Two common ancestors as one. What they disagree on is in a wording that nobody has.
    pub fn as_ancestor(&self) -> Picture {
        let settled = |sentence: &Sentence| match sentence.need {
            Need::Nobody => sentence.meant.clone(),
            _ => Wording::default(),
        };
        let fact = |number: u32| match self.fact(number) {
            Verdict {
                is_disputed: true, ..
            } => self.base.facts.get(&number).cloned(),
            Verdict {
                meant, sentences, ..
            } if sentences.is_empty() => meant,
            Verdict {
                meant, sentences, ..
            } => Some(Fact {
                sentences: sentences.iter().map(settled).collect(),
                ..meant?
            }),
        };
        Picture {
            facts: self
                .numbers()
                .into_iter()
                .filter_map(|number| Some((number, fact(number)?)))
                .collect(),
            prose: self.prose().iter().map(settled).collect(),
            harvested: self.harvested(),
            removed: &self.ours.removed | &self.theirs.removed,
        }
    }
}

#[derive(Clone, Debug, Default)]
pub struct Commit {
    pub name: String,
    pub parents: Vec<usize>,
    pub picture: Picture,
    /// The facts that its message declares.
    pub declares: BTreeSet<u32>,
}

/// Every commit of every clone, oldest first.
#[derive(Default)]
pub struct History(pub Vec<Commit>);

impl History {
    pub fn find(&self, name: &str) -> Option<usize> {
        self.0
            .iter()
            .position(|commit| commit.name.starts_with(name))
    }

    /// `tips` and their ancestors.
    pub fn reach(&self, tips: &[usize]) -> BTreeSet<usize> {
        let mut reached: BTreeSet<usize> = tips.iter().copied().collect();
        for (index, commit) in self.0.iter().enumerate().rev() {
            if reached.contains(&index) {
                reached.extend(&commit.parents);
            }
        }
        reached
    }

    /// The commits that `tip` has and `other` lacks.
    pub fn only_in(&self, tip: usize, other: usize) -> Vec<usize> {
        (&self.reach(&[tip]) - &self.reach(&[other]))
            .into_iter()
            .collect()
    }

    pub fn declared_by(&self, commits: impl IntoIterator<Item = usize>) -> BTreeSet<u32> {
        commits
            .into_iter()
            .flat_map(|commit| self.0[commit].declares.iter().copied())
            .collect()
    }

    /// What `one` and `others` last had in common, and in how many commits.
    pub fn base(&self, one: usize, others: &[usize]) -> (Picture, usize) {
        let common = &self.reach(&[one]) & &self.reach(others);
        let older: BTreeSet<usize> = common
            .iter()
            .flat_map(|&commit| self.0[commit].parents.clone())
            .collect();
        let best: Vec<usize> = (&common - &older).into_iter().collect();
        let mut merged = self.0[best[0]].picture.clone();
        for (index, &next) in best.iter().enumerate().skip(1) {
            let base = self.base(next, &best[..index]).0;
            merged = Three {
                base: &base,
                ours: &merged,
                theirs: &self.0[next].picture,
            }
            .as_ancestor();
        }
        (merged, best.len())
    }

    /// Whether one of `commits` shows the removal of a fact.
    pub fn shows_removal(&self, commits: &[usize], number: u32) -> bool {
        let has = |commit: &usize| self.0[*commit].picture.facts.contains_key(&number);
        commits
            .iter()
            .any(|commit| !has(commit) && self.0[*commit].parents.iter().any(has))
    }
}
