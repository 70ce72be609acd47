//! What the author of a pull request does, with the program or without it.

use super::host::Commit;
use super::model::{self, Fact, Picture};
use super::{Request, Rule, Team};
use crate::support::{Ran, file_of};

impl Team<'_> {
    /// A new request on the default branch, or stacked on its author's last one.
    pub fn open_request(&mut self) {
        let below = self.open.last().filter(|_| self.rng.u8(..5) == 0).cloned();
        let (start, base) = match &below {
            Some(below) => (
                below.commits[below.commits.len() - 1].name.clone(),
                below.picture.clone(),
            ),
            None => (self.main.clone(), self.picture.clone()),
        };
        let has_program = below
            .as_ref()
            .map_or(self.rng.u8(..5) != 0, |below| below.has_program);
        let mut request = Request {
            number: self.fresh(),
            below: below.map(|below| below.number),
            has_program,
            picture: base.clone(),
            base,
            commits: Vec::new(),
        };
        self.check_out(&start);
        for _ in 0..self.rng.usize(1..3) {
            let (parent, mut message) = (self.at.clone(), format!("Step {}\n", self.fresh()));
            let declared = (self.rng.u8(..8) == 0).then(|| self.fresh());
            if let Some(number) = declared {
                message += &format!(
                    "\nMemory-Gotcha: {}\n",
                    model::text(number, &(0, Vec::new()))
                );
                request.picture.waiting.insert(number);
            }
            let what = if has_program {
                self.change(&mut request.picture)
            } else {
                self.change_by_hand(&mut request.picture)
            };
            self.count(&format!("change: {what}"));
            request.commits.push(Commit {
                name: self.commit(&message),
                parent,
                message,
            });
            if let Some(number) = declared.filter(|_| has_program) {
                self.repo
                    .git(&["update-ref", "refs/remotes/origin/main", &self.main]);
                self.memory(&["harvest"]).ok();
                self.note_harvested(&mut request.picture, &[number]);
                let (parent, message) = (self.at.clone(), "Harvest".to_owned());
                request.commits.push(Commit {
                    name: self.commit(&message),
                    parent,
                    message,
                });
            }
        }
        self.open.push(request);
    }

    /// Most changes go to a few facts, so that requests meet.
    fn some_fact(&mut self, picture: &Picture) -> Option<u32> {
        let numbers: Vec<u32> = picture.present().map(|(number, _)| number).collect();
        let busy = numbers.iter().take(2).chain(numbers.iter().rev().take(2));
        self.rng.choice(
            numbers
                .iter()
                .chain(busy.clone())
                .chain(busy)
                .copied()
                .collect::<Vec<_>>(),
        )
    }

    fn change(&mut self, picture: &mut Picture) -> &'static str {
        let (fresh, choice) = (self.fresh(), self.rng.u8(..20));
        let Some(number) = self.some_fact(picture).filter(|_| choice >= 4) else {
            self.add(picture, None);
            return "add";
        };
        let is_live = picture.successors(number).is_empty();
        let fact = picture.facts.get_mut(&number).unwrap();
        let id = fact.id.clone();
        let (what, args) = match choice {
            ..6 => {
                fact.words.0 = fresh;
                ("edit", vec![model::text(number, &fact.words)])
            }
            6..8 => {
                fact.words.1.push(fresh);
                ("append", vec![format!("It also covers case {fresh}.")])
            }
            8..13 => {
                fact.verified.insert(fact.words.clone());
                ("verify", Vec::new())
            }
            13 => {
                fact.is_pinned = true;
                ("pin", Vec::new())
            }
            14 => {
                fact.tag = Some(fresh);
                self.memory(&["edit", &id, "--tags", &format!("t{fresh}")])
                    .ok();
                return "retag";
            }
            15 if is_live => {
                self.add(picture, Some(number));
                return "supersede";
            }
            _ => {
                fact.is_removed = true;
                // Adding a fact in the same commit invites git to see a rename.
                if self.rng.bool() {
                    self.add(picture, None);
                }
                ("rm", Vec::new())
            }
        };
        let args: Vec<&str> = [what, &id]
            .into_iter()
            .chain(args.iter().map(String::as_str))
            .collect();
        self.memory(&args).ok();
        what
    }

    pub fn add(&mut self, picture: &mut Picture, supersedes: Option<u32>) {
        let (number, words) = (self.fresh(), (0, Vec::new()));
        let text = model::text(number, &words);
        let mut args = vec!["add", "gotcha", &text];
        let old = supersedes.map(|old| picture.facts[&old].clone());
        args.extend(old.iter().flat_map(|old| ["--supersedes", &old.id]));
        let id = self.memory(&args).ok().stdout.trim().into();
        // A successor inherits the tags and the pin.
        let Fact { tag, is_pinned, .. } = old.unwrap_or_default();
        picture.facts.insert(
            number,
            Fact {
                id,
                words,
                supersedes,
                tag,
                is_pinned,
                ..Fact::default()
            },
        );
    }

    fn change_by_hand(&mut self, picture: &mut Picture) -> &'static str {
        let fresh = self.fresh();
        let has_new_prose = |request: &Request| request.picture.prose != self.picture.prose;
        let is_prose_free =
            !self.open.iter().any(has_new_prose) && picture.prose == self.picture.prose;
        match (self.rng.u8(..4), self.some_fact(picture)) {
            (0, Some(number)) => {
                let fact = picture.facts.get_mut(&number).unwrap();
                let old = format!("wording {}.", std::mem::replace(&mut fact.words.0, fresh));
                self.repo
                    .replace(&file_of(&fact.id), &old, &format!("wording {fresh}."));
                "edit, by hand"
            }
            (1, _) => {
                let fact = Fact {
                    id: format!("rule-{fresh}"),
                    ..Fact::default()
                };
                self.repo.write(
                    &file_of(&fact.id),
                    format!(
                        "---\nkind: gotcha\nby: Dee\nat: 2023-01-01\n---\n\n{}\n",
                        model::text(fresh, &fact.words)
                    ),
                );
                picture.facts.insert(fresh, fact);
                "add, by hand"
            }
            (2, _) if is_prose_free => {
                let old = format!("advice {}.", std::mem::replace(&mut picture.prose, fresh));
                self.repo
                    .replace("AGENTS.md", &old, &format!("advice {fresh}."));
                "prose"
            }
            _ => {
                self.repo
                    .write(&format!("src/{fresh}.rs"), format!("// {fresh}\n"));
                "code"
            }
        }
    }

    /// Runs the program, without the rule that this team is to lack.
    pub fn memory(&mut self, args: &[&str]) -> Ran {
        let repo = self.clocked();
        let is_off = matches!(
            (self.without, args[0]),
            (Some(Rule::Verify), "verify") | (Some(Rule::Remove), "rm")
        );
        if is_off {
            repo.replace(".gitmemory", "true", "false");
        }
        let ran = repo.memory(args);
        if is_off {
            repo.replace(".gitmemory", "false", "true");
            repo.git(&["checkout", "AGENTS.md"]);
        }
        if self.without == Some(Rule::Block) && args[0] == "add" {
            repo.memory(&["map"]).ok();
        }
        ran
    }

    /// Enters the declared facts with these `numbers`, which a harvest has just written.
    pub fn note_harvested(&mut self, picture: &mut Picture, numbers: &[u32]) {
        let listed = self.listed();
        for number in numbers {
            let fact = listed
                .get(number)
                .unwrap_or_else(|| panic!("harvest missed {number}"));
            picture.facts.insert(
                *number,
                Fact {
                    id: fact["id"].as_str().unwrap().into(),
                    ..Fact::default()
                },
            );
            picture.waiting.remove(number);
        }
    }
}
