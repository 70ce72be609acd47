//! `import`: turn another tool's notes into facts, once each.
//!
//! `files` finds the notes and `formats` reads them. Each note then has one of four outcomes. Say a
//! folder has the decision records 1 (superseded by 2), 2 (accepted), 3 (proposed) and a template:
//!
//! | Record | First run | After `git memory rm` of 2's fact |
//! |---|---|---|
//! | 1 | imported, superseded by 2's fact | skipped, with a remark that it is live again |
//! | 2 | imported | known, and not written again |
//! | 3 | imported as a local proposal | known |
//! | template | skipped | skipped |
//!
//! A note's identity is a hash of its text. Its entry in the ledger outlives the fact, which is why 2
//! stays removed. `succession` carries the links over, and `status` follows a record's later changes.

mod files;
pub mod formats;
mod provenance;
mod status;
mod succession;

use std::path::{Path, PathBuf};

use rustc_hash::{FxHashMap, FxHashSet};
use serde::Serialize;

use crate::block::MapReport;
use crate::error::{IoContext, Result, Severity};
use crate::fact::screen::Wording;
use crate::fact::{self, Draft, FactId, Identity, Kind, Source, Status};
use crate::store::writer::{self, Added, Writer};
use crate::store::{self, Record, Scope, State, Store, Workspace, ledger};
use crate::{path, text};
use files::NotesFile;
use formats::{Content, Format, Note, Standing};
use provenance::History;

const RETIRED: &str = "it is deprecated or archived";

pub struct Request<'a> {
    pub format: Format,
    pub path: Option<&'a Path>,
    pub wording: Wording,
    pub dry_run: bool,
}

/// What became of one record.
#[derive(Clone, Debug, Serialize)]
pub struct Account {
    pub path: String,
    pub line: usize,
    #[serde(flatten)]
    pub outcome: Outcome,
}

#[derive(Clone, Debug, Serialize)]
#[serde(rename_all = "lowercase", tag = "outcome")]
pub enum Outcome {
    Imported {
        id: FactId,
        kind: Kind,
        status: Status,
        scope: Scope,
        text: String,
    },
    /// It came in before, or another fact says it. There is no id if that fact was removed since.
    Known { id: Option<FactId> },
    /// It is not meant to be a fact.
    Skipped { reason: String },
    /// It can't be read, or screening turned it down.
    Refused { reason: String },
}

impl Outcome {
    fn refused(reason: impl ToString) -> Self {
        Self::Refused {
            reason: text::clip(&fact::redact(&reason.to_string()), 300),
        }
    }

    fn id(&self) -> Option<&FactId> {
        match self {
            Self::Imported { id, .. } | Self::Known { id: Some(id) } => Some(id),
            _ => None,
        }
    }
}

/// A note on its way in.
struct Candidate<'a> {
    file: &'a NotesFile,
    line: usize,
    note: Note,
    seed: String,
    identity: Identity,
    outcome: Outcome,
}

impl Candidate<'_> {
    fn scope(&self) -> Scope {
        if self.note.standing == Standing::Unreviewed {
            Scope::Local
        } else {
            Scope::Shared
        }
    }

    fn status(&self) -> Status {
        match self.note.standing {
            Standing::Unreviewed => Status::Proposed,
            Standing::Rejected => Status::Rejected,
            Standing::Accepted | Standing::Superseded | Standing::Retired => Status::Accepted,
        }
    }

    /// The fact that was made from this text, in this run or an earlier one.
    fn own_fact(&self) -> Option<&FactId> {
        self.outcome
            .id()
            .filter(|id| id.identity() == self.identity)
    }

    fn is_new(&self) -> bool {
        matches!(self.outcome, Outcome::Imported { .. })
    }
}

/// Returns an account of every record, in the order of the files.
pub fn import(workspace: &Workspace, request: &Request) -> Result<(Vec<Account>, MapReport)> {
    let files = files::find(workspace, request.format, request.path)?;
    let (mut candidates, mut accounts) = read(workspace, request.format, &files);
    let mut run = Run::begin(workspace, request)?;
    if candidates
        .iter()
        .any(|candidate| candidate.scope() == Scope::Shared)
    {
        writer::ensure_not_source(workspace, run.writer.store())?;
    }
    // Of two notes with one text, the first is imported, so let that be the one that says more.
    candidates.sort_by_key(|one| (!one.note.pinned, one.note.standing != Standing::Accepted));
    for candidate in &mut candidates {
        candidate.outcome = run.bring_in(candidate)?;
    }
    run.link(&candidates)?;
    run.withhold_retired(&mut candidates)?;
    let map = if request.dry_run {
        MapReport::default()
    } else {
        run.finish(&candidates)?
    };
    accounts.extend(candidates.into_iter().map(|one| Account {
        path: one.file.shown(),
        line: one.line,
        outcome: one.outcome,
    }));
    accounts.sort_by(|one, other| (&one.path, one.line).cmp(&(&other.path, other.line)));
    Ok((accounts, map))
}

/// The notes, and an account of each record that is none.
fn read<'a>(
    workspace: &Workspace,
    format: Format,
    files: &'a [NotesFile],
) -> (Vec<Candidate<'a>>, Vec<Account>) {
    let (mut candidates, mut accounts) = (Vec::new(), Vec::new());
    for file in files {
        let mut account = |line, outcome| {
            accounts.push(Account {
                path: file.shown(),
                line,
                outcome,
            })
        };
        let records = match file.read(workspace) {
            Ok(bytes) => format.read_bytes(&file.cited(), &bytes),
            Err(error) => {
                account(1, Outcome::refused(error));
                continue;
            }
        };
        for record in records {
            match record.content {
                Content::Skipped(reason) => account(record.line, Outcome::Skipped { reason }),
                Content::Unreadable(reason) => account(record.line, Outcome::refused(reason)),
                Content::Note(note) => {
                    let words: String = fact::normalised(&note.text).collect();
                    let seed = format!(
                        "import {} {}\n{words}",
                        format.as_str(),
                        note.agent.as_deref().unwrap_or("")
                    );
                    let (identity, outcome) =
                        (Identity::seeded(&seed), Outcome::Known { id: None });
                    candidates.push(Candidate {
                        file,
                        line: record.line,
                        note: *note,
                        seed,
                        identity,
                        outcome,
                    });
                }
            }
        }
    }
    (candidates, accounts)
}

struct Run<'a> {
    workspace: &'a Workspace,
    request: &'a Request<'a>,
    writer: Writer<'a>,
    history: History<'a>,
    /// The facts from before this run, by identity.
    before: FxHashMap<Identity, Record>,
    /// The fact that each identity of this run has led to.
    seen: FxHashMap<Identity, FactId>,
}

impl<'a> Run<'a> {
    fn begin(workspace: &'a Workspace, request: &'a Request) -> Result<Self> {
        let writer = Writer::begin(workspace)?;
        let records = writer.store().records.iter();
        let before = records
            .map(|record| (record.fact.id.identity(), record.clone()))
            .collect();
        let history = History::of(&workspace.repo)?;
        Ok(Self {
            workspace,
            request,
            writer,
            history,
            before,
            seen: FxHashMap::default(),
        })
    }

    fn bring_in(&mut self, candidate: &Candidate) -> Result<Outcome> {
        if let Some(id) = self.seen.get(&candidate.identity) {
            return Ok(Outcome::Known {
                id: Some(id.clone()),
            });
        }
        let outcome = self.outcome_of(candidate);
        let outcome = match outcome {
            Err(error) if error.severity == Severity::Refused => Outcome::refused(error.message),
            other => other?,
        };
        let id = outcome.id().or(self
            .before
            .get(&candidate.identity)
            .map(|record| &record.fact.id));
        self.seen
            .extend(id.map(|id| (candidate.identity.clone(), id.clone())));
        Ok(outcome)
    }

    fn outcome_of(&mut self, candidate: &Candidate) -> Result<Outcome> {
        if let Some(named) = self.follow_earlier_wordings(candidate)? {
            return Ok(named);
        }
        match self.before.get(&candidate.identity) {
            Some(record) => self.follow(record.clone(), candidate),
            None if candidate.note.standing == Standing::Retired => Ok(Outcome::Skipped {
                reason: RETIRED.into(),
            }),
            None if self.is_marked(&candidate.identity, candidate.scope()) => {
                Ok(Outcome::Known { id: None })
            }
            None => self.add(candidate),
        }
    }

    fn add(&mut self, candidate: &Candidate) -> Result<Outcome> {
        let (note, scope) = (&candidate.note, candidate.scope());
        let traced = self.history.trace(candidate.file, candidate.line, note)?;
        let files = note
            .files
            .iter()
            .filter_map(|path| path::within_tree("", path.trim()))
            .filter(|path| !path.is_empty());
        let mut sources = vec![self.origin(note)];
        let mut cited = FxHashSet::default();
        sources.extend(
            files
                .filter(|path| cited.insert(path.clone()))
                .map(|path| Source::file(&path)),
        );
        let by = traced.by.as_deref().unwrap_or(self.request.format.as_str());
        let draft = Draft {
            id: FactId::seeded(traced.at, &candidate.seed),
            tags: fact::tags(&note.tags),
            sources,
            commit: traced.commit.map(|commit| commit.to_string()),
            status: candidate.status(),
            pinned: note.pinned,
            agent: note.agent.as_deref().map(fact::slug).transpose()?,
            ..Draft::new(note.kind, &note.text, by, traced.at)
        };
        Ok(
            match self.writer.add(&draft, scope, self.request.wording)? {
                Added::New(id) => {
                    if draft.status == Status::Rejected {
                        self.note_status(&candidate.identity, draft.status);
                    }
                    Outcome::Imported {
                        id,
                        kind: draft.kind,
                        status: draft.status,
                        scope,
                        text: draft.text,
                    }
                }
                Added::Known(id) | Added::Rejected(id) => Outcome::Known { id: Some(id) },
            },
        )
    }

    /// Not a `file:` source, or drift would find every fact stale once the old notes are deleted.
    fn origin(&self, note: &Note) -> Source {
        Source::stored(format!(
            "{}:{}",
            self.request.format.as_str(),
            text::one_line(&note.origin)
        ))
    }

    fn local_mark(&self, identity: &Identity) -> PathBuf {
        State::Imported
            .path(&self.workspace.repo)
            .join(identity.to_string())
    }

    fn is_marked(&self, identity: &Identity, scope: Scope) -> bool {
        ledger::has(self.workspace, identity)
            || (scope == Scope::Local && self.local_mark(identity).exists())
    }

    /// Writes the marks and the facts. A note that another fact already covers is marked too, since that may change.
    fn finish(mut self, candidates: &[Candidate]) -> Result<MapReport> {
        Store::admit(
            self.writer.store().records.len(),
            &self.workspace.settings.dir,
        )?;
        let mut local = Vec::new();
        // A run that was cut short may have written a fact and not its mark.
        let is_in_place = |one: &Candidate| {
            self.before
                .get(&one.identity)
                .is_none_or(|own| own.scope == one.scope())
        };
        let landed =
            |one: &&Candidate| one.is_new() || (one.outcome.id().is_some() && is_in_place(one));
        for candidate in candidates.iter().filter(landed) {
            match candidate.scope() {
                scope if self.is_marked(&candidate.identity, scope) => {}
                Scope::Local => local.push(self.local_mark(&candidate.identity)),
                _ => self.writer.enter_in_ledger(&candidate.identity),
            }
        }
        let map = crate::block::commit(self.writer)?;
        local
            .iter()
            .try_for_each(|mark| store::replace_unlocked(mark, b"").on("write", mark))?;
        Ok(map)
    }
}
