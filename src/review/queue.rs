//! What waits for a person, and which of it belongs together.

use rustc_hash::FxHashMap;
use serde::ser::{Serialize, Serializer};

use super::rename::Renames;
use crate::drift::{self, Finding, Reason};
use crate::error::Result;
use crate::fact::Status;
use crate::git::Oid;
use crate::store::{Record, Store, Workspace};

/// A fact that waits for a person.
#[derive(Clone, Debug)]
pub struct Waiting {
    pub record: Record,
    /// `None` for a proposal.
    pub finding: Option<Finding>,
}

/// What some waiting facts have in common, so that one answer may do for all of them.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Group {
    /// Proposals from one system, such as `rules`.
    Origin(String),
    /// Alerts that one commit caused, with its subject.
    Commit(Oid, String),
    /// Alerts about one file that was renamed or rewritten.
    File(String),
}

impl Waiting {
    pub fn group(&self) -> Option<Group> {
        let Some(finding) = &self.finding else {
            let sources = self.record.fact.sources.iter();
            let mut systems = sources.filter_map(|source| Some(source.as_str().split_once(':')?.0));
            // A `file:` source says what a proposal is about, and not where it comes from.
            let system = systems.find(|system| !system.eq_ignore_ascii_case("file"))?;
            return Some(Group::Origin(system.to_lowercase()));
        };
        let mut reasons = finding.reasons.iter();
        if let Some((commit, subject)) = reasons.find_map(|reason| reason.removal()?.commit.clone())
        {
            return Some(Group::Commit(commit, subject));
        }
        match finding.reasons.first()? {
            Reason::Moved { cited: path, .. }
            | Reason::Rewritten { path, .. }
            | Reason::Reworked { path, .. } => Some(Group::File(path.clone())),
            _ => None,
        }
    }

    /// The renames that would settle its alert, if nothing else is wrong with it.
    pub fn renames(&self) -> Option<Renames> {
        Renames::settling(self.finding.as_ref()?)
    }

    /// Its fact as `store` has it now, unless an earlier answer or another process has settled it.
    pub fn still_open<'a>(&self, store: &'a Store) -> Option<&'a Record> {
        let was = &self.record.fact;
        store.records.iter().find(|record| {
            record.fact.id == was.id
                && record.fact.status == was.status
                && record.superseded_by.is_empty()
        })
    }
}

/// The fact, with `drift` as its level and `reasons` as sentences.
impl Serialize for Waiting {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        #[derive(serde::Serialize)]
        struct Shape<'a> {
            #[serde(flatten)]
            record: &'a Record,
            drift: Option<drift::Level>,
            reasons: Vec<String>,
        }
        let reasons = self.finding.iter().flat_map(|finding| &finding.reasons);
        let shape = Shape {
            record: &self.record,
            drift: self.finding.as_ref().map(|finding| finding.level),
            reasons: reasons.map(ToString::to_string).collect(),
        };
        shape.serialize(serializer)
    }
}

/// Among `records`, the proposals in the order given, and then the facts with a drift alert.
pub fn queue(workspace: &Workspace, records: &[&Record]) -> Result<Vec<Waiting>> {
    let mut queue = Vec::new();
    let mut live = Vec::new();
    for &record in records {
        if record.fact.status == Status::Proposed {
            queue.push(Waiting {
                record: record.clone(),
                finding: None,
            });
        } else if record.is_live() {
            live.push(record);
        }
    }
    let by_id: FxHashMap<_, _> = live
        .iter()
        .map(|&record| (&record.fact.id, record))
        .collect();
    for finding in drift::assess(workspace, &live)? {
        if finding.level.is_alert()
            && let Some(&record) = by_id.get(&finding.id)
        {
            queue.push(Waiting {
                record: record.clone(),
                finding: Some(finding),
            });
        }
    }
    Ok(queue)
}

/// The same queue with each group together, where its first member stood.
pub fn grouped(queue: Vec<Waiting>) -> Vec<Waiting> {
    let mut first_places = FxHashMap::default();
    let mut placed = Vec::new();
    for (own, waiting) in queue.into_iter().enumerate() {
        let place = match waiting.group() {
            Some(group) => *first_places.entry(group).or_insert(own),
            None => own,
        };
        placed.push((place, waiting));
    }
    placed.sort_by_key(|(place, _)| *place);
    placed.into_iter().map(|(_, waiting)| waiting).collect()
}
