//! One import under way: the facts from before it, and the changes so far.

use rustc_hash::FxHashMap;

use super::account::Outcome;
use super::candidate::Candidate;
use super::formats::{Format, Note};
use super::marks;
use super::provenance::History;
use crate::block::{self, MapReport};
use crate::error::Result;
use crate::fact::screen::Wording;
use crate::fact::{self, Draft, FactId, Identity, Source, Status};
use crate::store::writer::{Added, Writer};
use crate::store::{Record, Scope, Workspace};
use crate::{path, text};

pub struct Run<'a> {
    pub workspace: &'a Workspace,
    pub writer: Writer<'a>,
    pub wording: Wording,
    format: Format,
    history: History<'a>,
    /// The facts from before this run, by identity.
    pub before: FxHashMap<Identity, Record>,
    /// Those of them that cite each source of this format.
    by_origin: FxHashMap<String, Vec<Identity>>,
    /// The fact that each identity of this run has led to.
    pub seen: FxHashMap<Identity, FactId>,
}

impl<'a> Run<'a> {
    pub fn new(writer: Writer<'a>, format: Format, wording: Wording) -> Result<Self> {
        let workspace = writer.workspace();
        let mut before = FxHashMap::default();
        let mut by_origin: FxHashMap<String, Vec<Identity>> = FxHashMap::default();
        for record in &writer.store().records {
            let identity = record.fact.id.identity();
            for source in &record.fact.sources {
                if source.as_str().starts_with(format.as_str()) {
                    let citing = by_origin.entry(source.to_string()).or_default();
                    citing.push(identity.clone());
                }
            }
            before.insert(identity, record.clone());
        }
        Ok(Self {
            workspace,
            writer,
            wording,
            format,
            history: History::of(&workspace.repo)?,
            before,
            by_origin,
            seen: FxHashMap::default(),
        })
    }

    /// The facts from before this run that name the same origin as `note`.
    pub fn with_origin_of(&self, note: &Note) -> Vec<&Record> {
        match self.by_origin.get(self.origin(note).as_str()) {
            Some(citing) => citing
                .iter()
                .map(|identity| &self.before[identity])
                .collect(),
            None => Vec::new(),
        }
    }

    pub fn add(&mut self, candidate: &Candidate) -> Result<Outcome> {
        let (note, scope) = (&candidate.note, candidate.scope());
        let traced = self.history.trace(candidate.file, candidate.line, note)?;
        let by = traced.by.as_deref().unwrap_or(self.format.as_str());
        let draft = Draft {
            id: FactId::seeded(traced.at, &candidate.seed),
            tags: fact::tags(&note.tags),
            sources: self.sources(note),
            commit: traced.commit.map(|commit| commit.to_string()),
            status: candidate.status(),
            pinned: note.pinned,
            agent: note.agent.as_deref().map(fact::slug).transpose()?,
            ..Draft::new(note.kind, &note.text, by, traced.at)
        };
        let id = match self.writer.add(&draft, scope, self.wording)? {
            Added::New(id) => id,
            Added::Known(id) | Added::Rejected(id) => return Ok(Outcome::Known { id: Some(id) }),
        };
        if draft.status == Status::Rejected {
            marks::note_status(&mut self.writer, &candidate.identity, draft.status);
        }
        Ok(Outcome::Imported {
            id,
            kind: draft.kind,
            status: draft.status,
            scope,
            text: draft.text,
        })
    }

    /// Not a `file:` source, or drift would find every fact stale once the old notes are deleted.
    fn origin(&self, note: &Note) -> Source {
        let place = text::one_line(&note.origin);
        Source::stored(format!("{}:{place}", self.format.as_str()))
    }

    fn sources(&self, note: &Note) -> Vec<Source> {
        let mut sources = vec![self.origin(note)];
        let mut cited = rustc_hash::FxHashSet::default();
        for file in &note.files {
            // A record may name `/etc/hosts` or `../other`, which no checkout has.
            if let Some(path) = path::within_tree("", file.trim())
                && !path.is_empty()
                && cited.insert(path.clone())
            {
                sources.push(Source::file(&path));
            }
        }
        sources
    }

    /// Writes the facts, and then the marks that keep them from coming in again.
    pub fn finish(mut self, candidates: &[Candidate]) -> Result<MapReport> {
        let mut local = Vec::new();
        for candidate in candidates {
            if !self.needs_mark(candidate) {
                continue;
            }
            match candidate.scope() {
                Scope::Local => local.push(&candidate.identity),
                _ => self.writer.enter_in_ledger(&candidate.identity),
            }
        }
        let map = block::commit(self.writer)?;
        for identity in local {
            marks::write_local(self.workspace, identity)?;
        }
        Ok(map)
    }

    /// Besides the new notes, these are known ones: another fact covers the note, which may change,
    /// or a run that was cut short wrote its fact and not its mark.
    fn needs_mark(&self, candidate: &Candidate) -> bool {
        let (identity, scope) = (&candidate.identity, candidate.scope());
        let is_in_place = self
            .before
            .get(identity)
            .is_none_or(|own| own.scope == scope);
        let has_landed = candidate.is_new() || (candidate.outcome.id().is_some() && is_in_place);
        has_landed && !marks::has(self.workspace, identity, scope)
    }
}
