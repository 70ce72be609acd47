//! What a reader must know before trusting a fact: its drift, and the facts that rival it.

use serde::Serialize;

use crate::drift::{self, Budget, Level};
use crate::fact::FactId;
use crate::store::{Record, Store, Workspace};

/// A fact with its marks. Serialises as the JSON that `ls`, `search` and `brief` print.
#[derive(Serialize)]
pub struct Marked<'a> {
    #[serde(flatten)]
    pub record: &'a Record,
    /// Its level, where that is worth a warning.
    pub drift: Option<Level>,
    /// Why it has that level, as sentences.
    #[serde(skip)]
    pub reasons: Vec<String>,
    /// Other live facts that replace the same one.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub rivals: Vec<&'a FactId>,
}

impl Marked<'_> {
    /// The marks as they stand in brackets.
    pub fn labels(&self) -> Vec<String> {
        let drift = self.drift.map(|level| level.as_str().to_owned());
        let rivals = self
            .rivals
            .iter()
            .map(|id| format!("rival of {}", id.short()));
        drift.into_iter().chain(rivals).collect()
    }
}

/// Marks `records`. Also gives a sentence if the drift of some could not be checked, or not in time.
pub fn mark<'a>(
    workspace: &Workspace,
    store: &'a Store,
    records: &[&'a Record],
    budget: Budget,
) -> (Vec<Marked<'a>>, Option<String>) {
    let drift = drift::marks(workspace, records, budget);
    let contests = store.rival_successors();
    let mut marked = Vec::with_capacity(records.len());
    for &record in records {
        let id = &record.fact.id;
        let mut rivals = Vec::new();
        for contest in &contests {
            let ids = contest.records.iter().map(|rival| &rival.fact.id);
            if ids.clone().any(|rival| rival == id) {
                rivals.extend(ids.filter(|rival| *rival != id));
            }
        }
        rivals.sort_unstable();
        rivals.dedup();
        let alert = drift.alert(id);
        let reasons = alert.iter().flat_map(|finding| &finding.reasons);
        marked.push(Marked {
            record,
            drift: alert.map(|finding| finding.level),
            reasons: reasons.map(ToString::to_string).collect(),
            rivals,
        });
    }
    (
        marked,
        drift.unchecked.map(|unchecked| unchecked.to_string()),
    )
}
