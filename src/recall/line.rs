//! A fact as it is handed to an agent.

use crate::fact::Status;
use crate::store::{Record, Scope};
use crate::text;

/// Nearly all facts are shorter, and twelve lines still fit what an engine takes from a hook.
const LINE_CHARS: usize = 700;

/// One line without escapes: `gotcha 9f2c41d0 [stale] [from api]: text`. `drift` is the fact's level.
pub fn line(record: &Record, drift: Option<&str>) -> String {
    let fact = &record.fact;
    let marks: String = drift
        .map(String::from)
        .into_iter()
        .chain(marks(record))
        .map(|mark| format!(" [{mark}]"))
        .collect();
    let head = text::one_line(&format!("{} {}{marks}", fact.kind, fact.id.short()));
    text::printable(&format!(
        "{head}: {}",
        crate::block::inert(&text::clip(&fact.text, LINE_CHARS))
    ))
    .into_owned()
}

/// What a reader must know before trusting the text.
fn marks(record: &Record) -> impl Iterator<Item = String> {
    [
        (record.fact.status == Status::Proposed).then(|| "unreviewed".into()),
        (record.fact.status == Status::Rejected).then(|| "rejected".into()),
        (!record.superseded_by.is_empty()).then(|| "superseded".into()),
        (record.scope == Scope::Local).then(|| "local".into()),
        record
            .origin
            .as_ref()
            .map(|origin| format!("from {}", text::clip(origin, 60))),
    ]
    .into_iter()
    .flatten()
}
