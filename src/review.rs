//! `review`, `accept` and `reject`: a person's word on proposals and on facts that drifted.

use serde::Serialize;

use crate::change::{self, Changed};
use crate::drift;
use crate::error::{Error, Result};
use crate::fact::screen::Wording;
use crate::fact::{Document, Key, Status};
use crate::store::{Record, Scope, Store, Workspace};

/// A fact that waits for a person.
#[derive(Serialize)]
pub struct Waiting {
    #[serde(flatten)]
    pub record: Record,
    /// `None` for a proposal.
    pub drift: Option<&'static str>,
    pub reasons: Vec<String>,
}

/// The proposals, oldest first, and then the facts with a drift alert.
pub fn queue(workspace: &Workspace, store: &Store) -> Result<Vec<Waiting>> {
    let mut queue: Vec<Waiting> = proposals(store)
        .map(|record| Waiting {
            record: record.clone(),
            drift: None,
            reasons: Vec::new(),
        })
        .collect();
    let live: Vec<&Record> = store.live().collect();
    let by_id: rustc_hash::FxHashMap<_, _> = live
        .iter()
        .map(|record| (&record.fact.id, *record))
        .collect();
    let alerts = drift::assess(workspace, &live)?
        .into_iter()
        .filter(|finding| finding.level.is_alert());
    queue.extend(alerts.filter_map(|finding| {
        Some(Waiting {
            record: (*by_id.get(&finding.id)?).clone(),
            drift: Some(finding.level.as_str()),
            reasons: finding.reasons.iter().map(ToString::to_string).collect(),
        })
    }));
    Ok(queue)
}

fn proposals(store: &Store) -> impl Iterator<Item = &Record> {
    store
        .records
        .iter()
        .filter(|record| record.fact.status == Status::Proposed)
}

/// The ids of the proposals whose author's name holds `name`.
pub fn proposed_by(store: &Store, name: &str) -> Result<Vec<String>> {
    let theirs = proposals(store)
        .filter(|record| record.fact.by.to_lowercase().contains(&name.to_lowercase()));
    let ids: Vec<String> = theirs.map(|record| record.fact.id.to_string()).collect();
    if ids.is_empty() {
        return Err(Error::refused(format!("No proposal is by `{name}`."))
            .hint("`git memory review --json` lists them with their authors."));
    }
    Ok(ids)
}

/// Makes proposals and local facts the team's: all of them, or on any refusal none.
pub fn accept(workspace: &Workspace, ids: &[impl AsRef<str>], wording: Wording) -> Result<Changed> {
    let accepted = |document: &mut Document| document.remove(Key::Status);
    change::each(workspace, ids, |writer, fact| {
        let done = match (writer.store().find(fact.id.as_str())?.scope, fact.status) {
            (Scope::Shared, Status::Accepted) => Ok(()),
            (Scope::Shared, _) => writer.update(&fact.id, wording, accepted),
            _ => writer.share(&fact.id, wording, accepted),
        };
        done.map_err(|error| Error {
            message: format!("Cannot accept {}. {}", fact.id.short(), error.message),
            ..error
        })
    })
}

/// Turns proposals down. They are kept, so that the same idea is not proposed again.
pub fn reject(workspace: &Workspace, ids: &[impl AsRef<str>]) -> Result<Changed> {
    change::each(workspace, ids, |writer, fact| {
        match fact.status {
        Status::Rejected => Ok(()),
        Status::Proposed => {
            writer.update(&fact.id, Wording::Skipped, |document| document.set(Key::Status, Status::Rejected.as_str()))
        }
        Status::Accepted => Err(Error::refused(format!("{} is not a proposal.", fact.id.short())).hint(format!(
            "Remove it with `git memory rm {0}`, or replace it with `git memory add --supersedes {0}`.",
            fact.id.argument()
        ))),
    }
    })
}
