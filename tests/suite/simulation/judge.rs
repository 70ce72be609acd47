//! Holds the result of one merge against the model, and plays the person who settles what is left.

use std::collections::{BTreeMap, BTreeSet};

use super::model::{Fact, Need, Picture, Sentence, Three, Verdict, Wording};
use super::{Team, files};
use crate::support::file_of;

impl Team<'_> {
    /// Returns what the commit must hold, and the facts that the person kept against a removal.
    pub fn judge(
        &mut self,
        three: Three,
        theirs: usize,
        had_stopped: bool,
        is_criss_cross: bool,
    ) -> (Picture, BTreeSet<u32>) {
        let mut left = if had_stopped {
            self.resolve()
        } else {
            BTreeMap::new()
        };
        let needed_a_person = !left.is_empty();
        if had_stopped {
            self.count(if needed_a_person {
                "stops: for a person"
            } else {
                "stops: finished by `resolve` alone"
            });
        }
        let mut picture = Picture {
            harvested: three.harvested(),
            ..Picture::default()
        };
        let (mut kept, mut retyped, mut from_shared) =
            (BTreeSet::new(), BTreeSet::new(), BTreeSet::new());
        for number in three.numbers() {
            let mut verdict = three.fact(number);
            let id = &three
                .versions(number)
                .into_iter()
                .flatten()
                .next()
                .unwrap()
                .id;
            let reason = left.remove(&file_of(id));
            if reason.is_none() && verdict.need == Need::Person && !verdict.is_disputed {
                self.recall_choices(three, number, &mut verdict);
            }
            self.weigh(&format!("fact {number}"), verdict.need, reason.is_some());
            if verdict.need == Need::Perhaps && reason.is_none() && !verdict.is_disputed {
                self.count(
                    "facts merged from a version that both sides had, where git's base hides it",
                );
                from_shared.insert(number);
            }
            let fact = match reason {
                None => verdict.meant.filter(|_| !verdict.is_disputed),
                Some(reason) => {
                    assert_eq!(
                        reason == "disputed",
                        verdict.is_disputed,
                        "fact {number} is left as {reason}"
                    );
                    retyped.insert(number);
                    self.settle_fact(three, number, verdict)
                        .inspect(|_| kept.extend((reason == "disputed").then_some(number)))
                }
            };
            picture.facts.extend(fact.map(|fact| (number, fact)));
        }
        let is_left = left.remove(files::MAP).is_some();
        picture.prose = self.judge_prose(three, is_left);
        assert!(left.is_empty(), "nobody touched {left:?}");
        if needed_a_person {
            assert_eq!(self.resolve(), BTreeMap::new());
        }

        let known = self.history.reach(&[self.head(), theirs]);
        for (number, seen) in files::facts(self.repo()) {
            let Some(fact) = picture.facts.get_mut(&number) else {
                panic!("fact {number} was removed, and is back")
            };
            let notes = seen.notes();
            assert_eq!(
                BTreeSet::from_iter(&notes),
                BTreeSet::from_iter(&fact.notes),
                "the notes of fact {number}"
            );
            for note in BTreeSet::from_iter(&notes) {
                let times = |notes: &[u32]| notes.iter().filter(|other| *other == note).count();
                let [_, ours, theirs] = three
                    .versions(number)
                    .map(|side| side.map_or(0, |fact| times(&fact.notes)));
                assert!(
                    times(&notes) <= ours + theirs,
                    "note {note} of fact {number} is repeated"
                );
                if times(&notes) > ours.max(theirs) {
                    self.count("repeated: a passage that squashes gave both sides among others");
                }
            }
            fact.notes = seen.notes();
            // The model has no opinion on the bookkeeping in a base that git doesn't have as one commit.
            if from_shared.contains(&number) {
                let [_, ours, theirs] = three
                    .versions(number)
                    .map(|fact| fact.map(|fact| &fact.tags));
                let (ours, theirs) = ours.zip(theirs).unwrap();
                assert!(
                    (ours & theirs).is_subset(&seen.tags) && seen.tags.is_subset(&(ours | theirs)),
                    "tags of {number}"
                );
                fact.tags = seen.tags;
            } else if !is_criss_cross && !retyped.contains(&number) {
                let mut allowed = three.verifications(number, fact);
                let commit = |name: &Option<String>| {
                    self.history
                        .find(name.as_ref()?)
                        .filter(|at| known.contains(at))
                };
                if allowed.iter().all(|name| commit(name).is_some()) {
                    allowed = Vec::from_iter(allowed.into_iter().max_by_key(commit));
                }
                assert!(
                    allowed.contains(&seen.verified),
                    "fact {number} has {:?}, not {allowed:?}",
                    seen.verified
                );
            }
            fact.verified = seen.verified;
        }
        let once_here = three.ours.removed.iter().chain(three.ours.facts.keys());
        picture.removed = once_here
            .filter(|number| !picture.facts.contains_key(number))
            .copied()
            .collect();
        (picture, kept)
    }

    /// Runs `resolve`, and returns why each path is left.
    fn resolve(&mut self) -> BTreeMap<String, String> {
        let answer = self.memory(&["resolve", "--json"]).json();
        let field = |left: &serde_json::Value, key: &str| left[key].as_str().unwrap().to_owned();
        answer["left"]
            .as_array()
            .unwrap()
            .iter()
            .map(|left| (field(left, "path"), field(left, "reason")))
            .collect()
    }

    fn weigh(&mut self, what: &str, need: Need, is_left: bool) {
        match (need, is_left) {
            (Need::Nobody, true) => panic!("{what} is in conflict, and nobody disagrees"),
            (Need::Person, false) => {
                panic!("two people changed {what} differently, and nobody was asked")
            }
            (Need::Person, true) => {
                self.count("conflicts: two people changed one thing differently")
            }
            (Need::Perhaps, true) => {
                self.count("conflicts: no disagreement, but git's base hides that")
            }
            (_, false) => {}
        }
    }

    /// Nobody need be asked twice: the file may follow a choice that a person has made between the same wordings.
    fn recall_choices(&self, three: Three, number: u32, verdict: &mut Verdict) {
        let [_, Some(ours), Some(theirs)] = three.versions(number) else {
            return;
        };
        let file = self.repo().read(&file_of(&ours.id));
        let pairs = ours.sentences.iter().zip(&theirs.sentences);
        for (sentence, (one, other)) in verdict.sentences.iter_mut().zip(pairs) {
            let was_chosen = |(winner, loser): &(&Wording, &Wording)| {
                file.contains(&files::sentence(number, winner))
                    && winner
                        .0
                        .iter()
                        .any(|&taken| self.overruled.contains(&(loser.number(), taken)))
            };
            let choice = [(one, other), (other, one)].into_iter().find(was_chosen);
            if let Some((winner, _)) = choice.filter(|_| sentence.need == Need::Person) {
                *sentence = Sentence {
                    need: Need::Perhaps,
                    meant: winner.clone(),
                };
            }
        }
        verdict.need = verdict
            .sentences
            .iter()
            .map(|sentence| sentence.need)
            .max()
            .unwrap();
        verdict.meant.as_mut().unwrap().sentences = verdict
            .sentences
            .iter()
            .map(|one| one.meant.clone())
            .collect();
    }

    fn settle_fact(&mut self, three: Three, number: u32, verdict: Verdict) -> Option<Fact> {
        let mut fact = verdict.meant.unwrap();
        let path = file_of(&fact.id);
        let file = self.repo().read(&path);
        if verdict.is_disputed {
            assert!(
                file.ends_with(&format!("\n\n{}\n", files::text(number, &fact))),
                "the new text is lost:\n{file}"
            );
            let keeps = self.rng.bool();
            self.git(&[if keeps { "add" } else { "rm" }, &path]).ok();
            return keeps.then_some(fact);
        }
        let [_, ours, theirs] = three
            .versions(number)
            .map(|fact| fact.map_or(&[][..], |fact| &fact.sentences));
        let shown = in_view(&verdict.sentences, ours, theirs)
            .map(|wording| files::sentence(number, wording));
        for words in shown.chain(fact.notes.iter().copied().map(files::note)) {
            assert!(file.contains(&words), "{words:?} is lost:\n{file}");
        }
        let (front, _) = file.split_once("\n---\n").unwrap();
        assert!(
            !front.contains("<<<<<<<"),
            "bookkeeping is in conflict:\n{file}"
        );
        fact.sentences = self.choose(&verdict.sentences, ours, theirs);
        self.repo().write(
            &path,
            format!("{front}\n---\n\n{}\n", files::text(number, &fact)),
        );
        Some(fact)
    }

    fn judge_prose(&mut self, three: Three, is_left: bool) -> Vec<Wording> {
        let sentences = three.prose();
        self.weigh(
            "the prose",
            sentences
                .iter()
                .map(|sentence| sentence.need)
                .max()
                .unwrap(),
            is_left,
        );
        if !is_left {
            return sentences
                .into_iter()
                .map(|sentence| sentence.meant)
                .collect();
        }
        let (file, block) = (self.repo().read(files::MAP), files::block(self.repo()));
        assert!(
            !block.contains("=======") && file.contains("======="),
            "the wrong part is in conflict:\n{file}"
        );
        for words in in_view(&sentences, &three.ours.prose, &three.theirs.prose).map(files::advice)
        {
            assert!(file.contains(&words), "{words:?} is lost:\n{file}");
        }
        let prose = self.choose(&sentences, &three.ours.prose, &three.theirs.prose);
        self.repo()
            .write(files::MAP, files::map_file(&prose, &block));
        prose
    }

    /// The person takes the newer of two wordings, and in a disagreement theirs or a new one.
    fn choose(
        &mut self,
        sentences: &[Sentence],
        ours: &[Wording],
        theirs: &[Wording],
    ) -> Vec<Wording> {
        let choose = |(at, sentence): (usize, &Sentence)| match sentence.need {
            Need::Person if self.rng.bool() => {
                self.overruled
                    .insert((ours[at].number(), theirs[at].number()));
                theirs[at].clone()
            }
            Need::Person => sentence.meant.replaced_by(self.fresh()),
            _ => sentence.meant.clone(),
        };
        sentences.iter().enumerate().map(choose).collect()
    }
}

/// The wordings that a file in conflict must show.
fn in_view<'a>(
    sentences: &'a [Sentence],
    ours: &'a [Wording],
    theirs: &'a [Wording],
) -> impl Iterator<Item = &'a Wording> {
    sentences
        .iter()
        .enumerate()
        .flat_map(|(at, sentence)| match sentence.need {
            Need::Person => vec![&ours[at], &theirs[at]],
            _ => vec![&sentence.meant],
        })
}
