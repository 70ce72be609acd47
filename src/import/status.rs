//! Keeps a fact's status in step with its record's, unless a person has had a say.
//!
//! `accept` and `reject` leave no trace in a fact, so the ledger tells who moved: beside a shared note's own
//! mark, a second one says that its record was last seen rejected or proposed.

use super::formats::Standing;
use super::{Candidate, Outcome, Run};
use crate::error::Result;
use crate::fact::{Document, Identity, Key, Status};
use crate::store::{Record, Scope};

const MARKED: [Status; 2] = [Status::Rejected, Status::Proposed];

impl Run<'_> {
    /// Gives a fact from an earlier run the status that its record has changed to.
    pub(super) fn follow(
        &mut self,
        Record { fact, scope, .. }: Record,
        candidate: &Candidate,
    ) -> Result<Outcome> {
        let (identity, status) = (&fact.id.identity(), candidate.status());
        let last = self.last_status(identity);
        if !candidate.states_status() || status == last {
            return Ok(Outcome::Known { id: Some(fact.id) });
        }
        if status == fact.status {
            if scope == Scope::Shared {
                self.note_status(identity, status);
            }
            return Ok(Outcome::Known { id: Some(fact.id) });
        }
        if fact.status != last || fact.updated.is_some() {
            let reason = format!(
                "it is now {}, but a person has changed its fact, which stays {}: `git memory show {}`",
                status.as_str(),
                fact.status.as_str(),
                fact.id.argument()
            );
            return Ok(Outcome::Skipped { reason });
        }
        let change = |document: &mut Document| {
            document.set_list(
                Key::Status,
                (status != Status::Accepted)
                    .then_some(status.as_str())
                    .as_slice(),
            );
            document.set_flag(Key::Pinned, fact.pinned || candidate.note.pinned);
        };
        self.writer.share(&fact.id, self.request.wording, change)?;
        self.note_status(identity, status);
        Ok(Outcome::Imported {
            id: fact.id,
            kind: fact.kind,
            status,
            scope: Scope::Shared,
            text: fact.text,
        })
    }

    /// Only an accepted fact supersedes, so a record that is no longer accepted takes its earlier wordings along.
    ///
    /// Returns the account of one that a person has changed.
    pub(super) fn follow_earlier_wordings(
        &mut self,
        candidate: &Candidate,
    ) -> Result<Option<Outcome>> {
        if candidate.status() == Status::Accepted || candidate.note.name.is_none() {
            return Ok(None);
        }
        let origin = self.origin(&candidate.note);
        let is_earlier = |Record { fact, .. }: &&Record| {
            let identity = &fact.id.identity();
            fact.status == Status::Accepted
                && fact
                    .sources
                    .iter()
                    .any(|source| source.as_str() == origin.as_str())
                && *identity != candidate.identity
                && !self.seen.contains_key(identity)
                && self.is_marked(identity, Scope::Shared)
        };
        let earlier: Vec<Record> = self
            .writer
            .store()
            .records
            .iter()
            .filter(is_earlier)
            .cloned()
            .collect();
        for record in earlier {
            if let named @ Outcome::Skipped { .. } = self.follow(record, candidate)? {
                return Ok(Some(named));
            }
        }
        Ok(None)
    }

    /// A note with no shared mark came in as a local proposal.
    fn last_status(&self, identity: &Identity) -> Status {
        if !self.is_marked(identity, Scope::Shared) {
            return Status::Proposed;
        }
        let is_marked =
            |status: &Status| self.is_marked(&status_mark(identity, *status), Scope::Shared);
        MARKED
            .into_iter()
            .find(is_marked)
            .unwrap_or(Status::Accepted)
    }

    /// Records the status that a shared note's record has now.
    pub(super) fn note_status(&mut self, identity: &Identity, status: Status) {
        let marks = MARKED.map(|marked| (status_mark(identity, marked), marked == status));
        for (mark, is_due) in marks.into_iter().chain([(identity.to_owned(), true)]) {
            match (is_due, self.is_marked(&mark, Scope::Shared)) {
                (true, false) => self.writer.enter_in_ledger(&mark),
                (false, true) => self.writer.strike_from_ledger(&mark),
                _ => {}
            }
        }
    }
}

impl Candidate<'_> {
    /// A list item is unreviewed only by where it stands, and a retired record is a matter of succession.
    fn states_status(&self) -> bool {
        match self.note.standing {
            Standing::Accepted | Standing::Rejected => true,
            Standing::Unreviewed => self.note.name.is_some(),
            Standing::Superseded | Standing::Retired => false,
        }
    }
}

fn status_mark(identity: &Identity, status: Status) -> Identity {
    Identity::seeded(&format!("{identity} {}", status.as_str()))
}
