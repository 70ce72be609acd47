//! Presses the button on a request, and holds the outcome against the model.

use std::collections::{BTreeMap, BTreeSet};

use serde_json::Value;

use super::host::{Button, Conflict};
use super::model::{self, Meeting};
use super::{Request, Team};

/// The errors of `check`.
#[derive(Debug, Default)]
struct Errors {
    /// The paths of the removals in dispute.
    disputes: Vec<String>,
    has_rivals: bool,
    has_unharvested: bool,
}

impl Team<'_> {
    /// Returns whether the request was merged. One that meets a disagreement is mostly closed.
    pub fn decide(&mut self, request: &Request) -> Result<bool, String> {
        let button = match self.rng.u8(..6) {
            0..2 => Button::Merge,
            2 => Button::Rebase,
            choice => Button::Squash {
                keeps_messages: choice != 3,
            },
        };
        self.count(&format!("button: {button:?}"));
        let meeting = Meeting::of(&request.base, &self.picture, &request.picture);
        let mut outcome = self.try_merge(button, request, false);
        let is_in_trouble = outcome
            .as_ref()
            .map_or(true, |errors| !errors.disputes.is_empty());
        if request.below.is_some() && is_in_trouble {
            // Git no longer knows that the request below is merged, so it applies that again, as it does with code.
            outcome = self.try_merge(button, request, true);
            if outcome
                .as_ref()
                .is_ok_and(|errors| errors.disputes.is_empty())
            {
                self.count(
                    "stacked: had to be rebased, as a file of the request below had changed again",
                );
            }
        }
        let errors = match outcome {
            Ok(errors) => errors,
            Err(paths) => return self.explain(&meeting, &paths).map(|()| false),
        };
        if !meeting.clashes.is_empty() {
            return Err(format!(
                "nobody was told of the disagreement on {:?}",
                meeting.clashes
            ));
        }
        let is_disputed = |number: &u32| {
            errors
                .disputes
                .iter()
                .any(|path| path.contains(&meeting.picture.facts[number].id))
        };
        if errors.disputes.len() != meeting.disputes.len()
            || !meeting.disputes.iter().all(is_disputed)
            || errors.has_rivals != meeting.has_rivals
        {
            return Err(format!(
                "check gave {errors:?} for the disputes {:?}, rivals: {}",
                meeting.disputes, meeting.has_rivals
            ));
        }
        if meeting.has_rivals {
            self.count("failing check: both superseded one fact");
            return Ok(false);
        }
        self.land(button, request, meeting, &errors)?;
        Ok(true)
    }

    /// Checks the result out, unless there is a conflict, and runs `check` as the action does.
    fn try_merge(
        &mut self,
        button: Button,
        request: &Request,
        restacked: bool,
    ) -> Result<Errors, Conflict> {
        let date = self.tick();
        self.forge.set_clock(&date);
        let merged = self
            .forge
            .press(button, &self.main, &request.commits, restacked)?;
        self.check_out(&merged);
        let report = self
            .repo
            .memory(&[
                "check",
                "--since",
                &self.main,
                "--fail-on",
                "rivals",
                "--json",
            ])
            .json();
        let mut errors = Errors::default();
        for problem in report["problems"]
            .as_array()
            .unwrap()
            .iter()
            .filter(|problem| problem["level"] == "error")
        {
            match problem["topics"][0].as_str().unwrap() {
                "rivals" => errors.has_rivals = true,
                "unharvested" => errors.has_unharvested = true,
                _ if problem["message"]
                    .as_str()
                    .unwrap()
                    .contains("git memory restore") =>
                {
                    errors
                        .disputes
                        .push(problem["path"].as_str().unwrap().into())
                }
                _ => panic!("{problem}"),
            }
        }
        Ok(errors)
    }

    fn explain(&mut self, meeting: &Meeting, paths: &[String]) -> Result<(), String> {
        for path in paths {
            let is_among = |numbers: &BTreeSet<u32>| {
                numbers.iter().any(|number| {
                    path.ends_with(&format!("/{}.md", meeting.picture.facts[number].id))
                })
            };
            if ![
                &meeting.clashes,
                &meeting.overlaps,
                &meeting.removed_in_other_words,
            ]
            .into_iter()
            .any(is_among)
            {
                return Err(format!("{path} conflicts, and nobody disagrees"));
            }
        }
        self.count(
            if meeting.clashes.is_empty() && meeting.overlaps.is_empty() {
                "conflict without a disagreement: both removed one fact, one after a rewording"
            } else if meeting.clashes.is_empty() {
                "conflict: both changed the words of one fact, in different places"
            } else {
                "conflict: both changed one sentence, or one fact's tags"
            },
        );
        Ok(())
    }

    /// Makes the commit that is checked out the default branch, and settles its disputes.
    fn land(
        &mut self,
        button: Button,
        request: &Request,
        meeting: Meeting,
        errors: &Errors,
    ) -> Result<(), String> {
        let Meeting {
            mut picture,
            disputes,
            ..
        } = meeting;
        let declared = &request.picture.waiting - &request.base.waiting;
        if button
            == (Button::Squash {
                keeps_messages: false,
            })
        {
            picture.waiting = &picture.waiting - &declared;
        } else if !declared.is_empty() && !errors.has_unharvested {
            return Err(format!(
                "check passed, though {declared:?} is not harvested"
            ));
        }
        for number in &disputes {
            self.count("failing check: one removed a fact and the other reworded it");
            let fact = picture.facts.get_mut(number).unwrap();
            // Restoring a successor could give it a rival.
            fact.is_removed = self.rng.bool()
                || fact.supersedes.is_some()
                || self
                    .picture
                    .facts
                    .values()
                    .any(|other| other.supersedes == Some(*number));
            self.memory(&[if fact.is_removed { "rm" } else { "restore" }, &fact.id])
                .ok();
            self.commit("Settle a removal");
        }
        (self.main, self.picture) = (self.at.clone(), picture);
        self.compare()
    }

    /// Every fact that the program lists here, by its number.
    pub fn listed(&self) -> BTreeMap<u32, Value> {
        let listed = self.repo.memory(&["ls", "--all", "--json"]).ok().json();
        let number = |fact: &Value| {
            fact["text"]
                .as_str()
                .unwrap()
                .split(' ')
                .nth(1)
                .unwrap()
                .parse()
                .unwrap()
        };
        let facts: BTreeMap<_, _> = listed
            .as_array()
            .unwrap()
            .iter()
            .map(|fact| (number(fact), fact.clone()))
            .collect();
        assert_eq!(
            facts.len(),
            listed.as_array().unwrap().len(),
            "a fact is there twice"
        );
        facts
    }

    /// No fact is lost, revived or changed.
    pub fn compare(&self) -> Result<(), String> {
        let listed = self.listed();
        let meant: Vec<u32> = self.picture.present().map(|(number, _)| number).collect();
        if !listed.keys().eq(&meant) {
            return Err(format!(
                "the facts are {:?}, and should be {meant:?}",
                listed.keys()
            ));
        }
        for (number, fact) in self.picture.present() {
            let (seen, tags) = (
                &listed[&number],
                Vec::from_iter(fact.tag.map(|tag| format!("t{tag}"))),
            );
            let is_right = seen["id"] == *fact.id
                && seen["text"] == model::text(number, &fact.words)
                && seen["tags"] == Value::from(tags)
                && seen["pinned"] == fact.is_pinned
                && seen["verified"].is_string() == fact.verified.contains(&fact.words)
                && seen["superseded_by"].as_array().unwrap().len()
                    == self.picture.successors(number).len();
            if !is_right {
                return Err(format!("{seen} should be {fact:?}"));
            }
        }
        Ok(())
    }
}
