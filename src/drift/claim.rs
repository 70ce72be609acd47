//! What drift judges: some words, and the commit at which they were last known to be true.

use super::finding::Reason;
use super::mentions;
use crate::fact::{Kind, Pattern, Source, Status};
use crate::git::Oid;
use crate::store::{Record, Scope};
use crate::time::Timestamp;

/// A fact, or a paragraph of a document.
pub struct Claim<'a> {
    pub text: &'a str,
    pub sources: &'a [Source],
    /// The identifiers that it relies on.
    pub names: Vec<&'a str>,
    /// What one of its sources must match.
    pub require: Option<&'a Pattern>,
    pub standing: Standing,
}

impl<'a> Claim<'a> {
    /// A claim that has only its words.
    pub fn new(text: &'a str, standing: Standing) -> Self {
        Self {
            text,
            sources: &[],
            names: mentions::identifiers(text),
            require: None,
            standing,
        }
    }

    pub fn baseline(&self) -> Option<&Baseline> {
        match &self.standing {
            Standing::Since(baseline) => Some(baseline),
            Standing::Current | Standing::Unknown(_) => None,
        }
    }
}

#[derive(Debug)]
pub enum Standing {
    /// Written or verified since the last commit.
    Current,
    Since(Baseline),
    Unknown(Reason),
}

#[derive(Debug)]
pub struct Baseline {
    pub commit: Oid,
    /// When the text was written, if nobody has verified it since.
    pub written: Option<Timestamp>,
    /// The commit that gave the fact its present sources, if that is another one.
    pub cited_at: Option<Oid>,
    /// Why the true baseline may be older.
    pub doubt: Option<Reason>,
    pub reverted_by: Option<Oid>,
}

impl Baseline {
    pub fn at(commit: Oid) -> Self {
        Self {
            commit,
            written: None,
            cited_at: None,
            doubt: None,
            reverted_by: None,
        }
    }
}

/// Whether drift has anything to say about this fact.
pub fn is_checked(record: &Record) -> bool {
    let fact = &record.fact;
    record.superseded_by.is_empty()
        && record.scope != Scope::Context
        && fact.status != Status::Rejected
        && !matches!(fact.kind, Kind::Question | Kind::Overview)
        && !fact.is_derived()
}
