//! `build`: derived facts, the first questions and the overview.

mod derive;

use serde::Serialize;

use crate::block::{self, MapReport};
use crate::config::Personal;
use crate::error::{Error, IoContext, Result, Severity};
use crate::fact::screen::Wording;
use crate::fact::{DERIVED, Document, Draft, Fact, FactId, Key, Kind, MACHINE, Source, Status};
use crate::limits::Limit;
use crate::model::{self, Purpose};
use crate::store::writer::{Added, Writer, ensure_not_source};
use crate::store::{Record, Scope, Store, Workspace, ledger};
use crate::text;
use crate::time::Timestamp;
use derive::{Derived, Skipped, Topic, Tree};

const BUILD_FILE: Limit = Limit {
    bytes: 2 << 20,
    what: "a build file",
};

#[derive(Clone, Copy, Debug)]
pub struct Options {
    pub apply: bool,
    pub remove_stale: bool,
}

/// What happens to a fact, or would with `--apply`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Action {
    Add,
    Update,
    Remove,
    /// It says what the files do.
    Keep,
    /// Its evidence is gone, or another derived fact has its topic.
    Stale,
    /// A person has made it theirs.
    Leave,
    /// A file that it rests on can't be read, so nothing is known.
    Hold,
}

#[derive(Clone, Debug, Serialize)]
pub struct Step {
    pub action: Action,
    pub id: FactId,
    pub kind: Kind,
    pub topic: Option<Topic>,
    /// The text after the step.
    pub text: String,
    /// The text that an update replaces.
    pub was: Option<String>,
}

impl Step {
    fn on(fact: &Fact, action: Action, topic: Option<Topic>) -> Self {
        Self {
            action,
            id: fact.id.clone(),
            kind: fact.kind,
            topic,
            text: fact.text.clone(),
            was: None,
        }
    }

    pub fn writes(&self) -> bool {
        matches!(self.action, Action::Add | Action::Update | Action::Remove)
    }
}

#[derive(Debug, Default)]
pub struct Built {
    pub steps: Vec<Step>,
    pub skipped: Vec<Skipped>,
    pub map: MapReport,
}

/// Brings the derived facts and the questions up to date. The plan is the same work without the last write.
pub fn facts(workspace: &Workspace, options: Options) -> Result<Built> {
    let derived = read_topics(workspace)?;
    let mut build = Build {
        writer: Writer::begin(workspace)?,
        built: Built::default(),
        options,
    };
    ensure_not_source(workspace, build.writer.store())?;
    let is_first = is_first_set_up(workspace, build.writer.store())?;
    for (topic, derived) in Topic::ALL.into_iter().zip(derived) {
        build.topic(topic, &derived)?;
        build.built.skipped.extend(derived.skipped);
    }
    for (id, question) in derive::questions::all() {
        // The entry outlives the question, so that it is asked once.
        if !ledger::has(workspace, &id.identity()) {
            build.writer.enter_in_ledger(&id.identity());
        }
        if is_first && !build.is_taken(&id) {
            build.add(
                &Draft {
                    id,
                    ..Draft::new(Kind::Question, question, MACHINE, Timestamp::now())
                },
                None,
            )?;
        }
    }
    if options.apply {
        build.built.map = block::commit(build.writer)?;
    }
    Ok(build.built)
}

fn read_topics(workspace: &Workspace) -> Result<[Derived; 3]> {
    let (files, objects) = (workspace.repo.work_tree_files()?, workspace.repo.objects()?);
    let content = |path: &str| {
        let read = match files.get(path) {
            Some(Some(entry)) => BUILD_FILE.text(
                objects
                    .blob(entry.oid)
                    .map_err(|_| "it is not in this clone")?,
            ),
            _ => {
                let place = workspace
                    .locate(path)
                    .map_err(|_| "it is a link that leads out of the work tree")?;
                std::fs::File::open(place).and_then(|file| BUILD_FILE.read(file))
            }
        };
        read.map_err(|cause| cause.to_string())
    };
    let tree = Tree {
        paths: files.keys().cloned().collect(),
        content: &content,
    };
    Ok(Topic::ALL.map(|topic| topic.derive(&tree)))
}

/// A store that partyline set up has no markers, so what a set-up writes counts too.
fn is_first_set_up(workspace: &Workspace, store: &Store) -> Result<bool> {
    for (id, _) in derive::questions::all() {
        if ledger::has(workspace, &id.identity()) {
            return Ok(false);
        }
    }
    let is_drafted = |fact: &Fact| {
        matches!(fact.kind, Kind::Question | Kind::Overview)
            && (fact.by.as_str(), fact.status) == (MACHINE, Status::Accepted)
            && fact.commit.is_none()
            && fact.sources.is_empty()
    };
    // Facts with our own fixed ids and no marker are from a first run that was cut short.
    let own_time = derive::questions::all()
        .next()
        .and_then(|(id, _)| id.time());
    let mut others = shared(store)
        .map(|record| &record.fact)
        .filter(|fact| fact.id.time() != own_time);
    Ok(!others.any(|fact| fact.has_tag(DERIVED) || is_drafted(fact)))
}

fn shared(store: &Store) -> impl Iterator<Item = &Record> {
    store
        .records
        .iter()
        .filter(|record| record.scope == Scope::Shared)
}

struct Build<'a> {
    writer: Writer<'a>,
    built: Built,
    options: Options,
}

impl Build<'_> {
    fn topic(&mut self, topic: Topic, derived: &Derived) -> Result<()> {
        let id = topic.id();
        let is_about =
            |fact: &Fact| fact.id == id || (fact.has_tag(DERIVED) && fact.has_tag(topic.tag()));
        let records = shared(self.writer.store())
            .filter(|record| is_about(&record.fact))
            .cloned();
        let (mut ours, theirs): (Vec<_>, Vec<_>) =
            records.partition(|record| record.is_live() && record.fact.is_derived());
        let left = theirs
            .iter()
            .filter(|record| ours.is_empty() || record.is_live());
        self.built
            .steps
            .extend(left.map(|record| Step::on(&record.fact, Action::Leave, Some(topic))));
        if ours.is_empty() && theirs.is_empty() && !derived.text.is_empty() && !self.is_taken(&id) {
            let draft = Draft {
                id,
                tags: vec![DERIVED.into(), topic.tag().into()],
                sources: derived.sources.clone(),
                ..Draft::new(topic.kind(), &derived.text, MACHINE, Timestamp::now())
            };
            let added = self.add(&draft, Some(topic));
            return self.unless_refused(topic, added);
        }

        let rests_on_skipped = |fact: &Fact| {
            derived.skipped.iter().any(|file| {
                derived.text.is_empty()
                    || fact.sources.iter().any(|source| source.covers(&file.path))
            })
        };
        let is_held = ours.iter().any(|record| rests_on_skipped(&record.fact));
        // Every clone must choose the same one of several to carry the topic.
        ours.sort_by_cached_key(|record| (!record.fact.pinned, record.fact.id.clone()));
        for (position, Record { fact, .. }) in ours.iter().enumerate() {
            let action = if is_held {
                Action::Hold
            } else if derived.text.is_empty() || position > 0 {
                if self.options.remove_stale {
                    Action::Remove
                } else {
                    Action::Stale
                }
            } else if text::one_line(&fact.text) == text::one_line(&derived.text) {
                Action::Keep
            } else {
                let updated = self.update(fact, topic, derived);
                self.unless_refused(topic, updated)?;
                continue;
            };
            if action == Action::Remove {
                self.writer.remove(&fact.id)?;
            }
            self.built.steps.push(Step::on(fact, action, Some(topic)));
        }
        Ok(())
    }

    fn add(&mut self, draft: &Draft, topic: Option<Topic>) -> Result<()> {
        if let Added::New(id) = self.writer.add(draft, Scope::Shared, Wording::Skipped)? {
            let text = draft.text.clone();
            self.built.steps.push(Step {
                action: Action::Add,
                id,
                kind: draft.kind,
                topic,
                text,
                was: None,
            });
        }
        Ok(())
    }

    fn update(&mut self, fact: &Fact, topic: Topic, derived: &Derived) -> Result<()> {
        // A source that a person added, such as a ticket, is not ours to drop.
        let added = fact
            .sources
            .iter()
            .filter(|source| source.path().is_none() && !source.as_str().starts_with("scan:"));
        let sources: Vec<&str> = derived
            .sources
            .iter()
            .chain(added)
            .map(Source::as_str)
            .collect();
        self.writer.update(&fact.id, Wording::Skipped, |document| {
            rewrite(document, &derived.text);
            document.set_list(Key::Sources, &sources);
        })?;
        let step = Step::on(fact, Action::Update, Some(topic));
        self.built.steps.push(Step {
            text: derived.text.clone(),
            was: Some(fact.text.clone()),
            ..step
        });
        Ok(())
    }

    /// One topic's refusal, say of a job that is named like a credential, does not stop the others.
    fn unless_refused(&mut self, topic: Topic, result: Result<()>) -> Result<()> {
        match result {
            Err(error) if error.severity == Severity::Refused => {
                self.built.skipped.push(Skipped {
                    path: topic.tag().into(),
                    cause: error.message,
                });
                Ok(())
            }
            other => other,
        }
    }

    /// Whether a fact has this id, or a file that can't be read, which must not be written over.
    fn is_taken(&self, id: &FactId) -> bool {
        let store = self.writer.store();
        store.by_identity(&id.identity()).is_some()
            || store
                .broken
                .iter()
                .any(|file| file.path.contains(&id.identity().to_string()))
    }
}

fn rewrite(document: &mut Document, text: &str) {
    document.set_machine_text(text);
    document.set(Key::Updated, &Timestamp::now().to_string());
    // It was of other words.
    document.remove(Key::Verified);
}

/// Has a model write the overview, or bring `current` up to date. After an error nothing has changed.
pub fn overview(workspace: &Workspace, current: Option<&Fact>) -> Result<(Step, MapReport)> {
    let repo = &workspace.repo;
    let head = repo.head.ok_or_else(|| {
        Error::refused("There is no commit for a model to read.").hint("Commit first.")
    })?;
    let export = tempfile::Builder::new()
        .prefix("git-memory-")
        .tempdir()
        .on("create", "a temporary folder")?;
    repo.export(head, export.path(), model::inert_path)?;
    let prompt = derive::overview::prompt(current.map(|fact| fact.text.as_str()));
    let answer = model::run(
        Personal::of(repo)?,
        Purpose::Overview {
            directory: export.path(),
        },
        &prompt,
    )?;
    let text = derive::overview::from_answer(&answer).ok_or_else(|| {
        Error::refused(format!(
            "The model declined: {}",
            text::clip(&crate::fact::redact(&answer), 200)
        ))
    })?;

    // Only now the lock: the model takes minutes, in which others go on writing.
    let mut writer = Writer::begin(workspace)?;
    let words = |fact: &Fact| (fact.id.clone(), fact.text.clone());
    if writer.store().overview().map(|record| words(&record.fact)) != current.map(words) {
        return Err(
            Error::refused("Someone changed the overview while the model ran.")
                .hint("`git memory build --apply --refresh` starts from their text."),
        );
    }
    let refused =
        |error: Error| Error::refused(format!("The model's answer was refused. {}", error.message));
    let step = match current {
        // Without a new baseline, the overview would stay as many commits behind as it was.
        Some(fact) if text::one_line(&fact.text) == text::one_line(text) => {
            writer.update(&fact.id, Wording::Checked, |document| {
                document.set(Key::Verified, &head.to_string())
            })?;
            Step::on(fact, Action::Keep, None)
        }
        Some(fact) => {
            writer
                .update(&fact.id, Wording::Checked, |document| {
                    rewrite(document, text)
                })
                .map_err(refused)?;
            Step {
                text: text.into(),
                was: Some(fact.text.clone()),
                ..Step::on(fact, Action::Update, None)
            }
        }
        None => {
            let draft = Draft::new(Kind::Overview, text, MACHINE, Timestamp::now());
            let Added::New(id) = writer
                .add(&draft, Scope::Shared, Wording::Checked)
                .map_err(refused)?
            else {
                return Err(Error::refused("The model only repeated a fact."));
            };
            Step {
                action: Action::Add,
                id,
                kind: draft.kind,
                topic: None,
                text: draft.text,
                was: None,
            }
        }
    };
    Ok((step, crate::block::commit(writer)?))
}
