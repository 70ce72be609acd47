//! `drift`: the report over the whole store, and `--fix`.

use super::{Finding, Level, Reason};
use crate::change::{self, Changed};
use crate::drift;
use crate::error::Result;
use crate::fact::screen::Wording;
use crate::fact::{Fact, Key, names};
use crate::store::{Store, Workspace};
use crate::time::Timestamp;

pub struct Report {
    pub findings: Vec<Finding>,
    pub checked: usize,
    pub overview_behind: Option<usize>,
}

pub fn report(workspace: &Workspace, store: &Store) -> Result<Report> {
    let records: Vec<_> = store
        .records
        .iter()
        .rev()
        .filter(|record| drift::is_checked(record))
        .collect();
    let findings = drift::assess(workspace, &records)?;
    Ok(Report {
        findings,
        checked: records.len(),
        overview_behind: drift::overview_behind(workspace, store)?,
    })
}

/// Rewrites renamed paths in the facts that have nothing worse. New text is a new baseline, which would hide that.
pub fn fix(workspace: &Workspace, findings: &[Finding]) -> Result<Changed> {
    let can_judge = |finding: &&Finding| {
        finding
            .reasons
            .iter()
            .all(|reason| reason.level() != Level::Unknown)
    };
    let moved: Vec<&Finding> = findings
        .iter()
        .filter(|finding| finding.level == Level::Moved)
        .filter(can_judge)
        .collect();
    let ids: Vec<&str> = moved.iter().map(|finding| finding.id.as_str()).collect();
    change::each(workspace, &ids, |writer, fact| {
        let reasons = moved
            .iter()
            .filter(|finding| finding.id == fact.id)
            .flat_map(|finding| &finding.reasons);
        let moves: Vec<(&str, &str)> = reasons
            .filter_map(|reason| {
                if let Reason::Moved { cited, to } = reason {
                    Some((cited.as_str(), to.as_str()))
                } else {
                    None
                }
            })
            .collect();
        let sources = moved_sources(fact, &moves);
        writer.update(&fact.id, Wording::Skipped, |document| {
            if fact
                .sources
                .iter()
                .map(|source| source.as_str())
                .ne(sources.iter().map(String::as_str))
            {
                document.set_list(Key::Sources, &sources);
            }
            let body = moved_text(&document.body, &moves);
            if body != document.body {
                document.body = body.into();
                document.set(Key::Updated, &Timestamp::now().to_string());
            }
        })
    })
}

fn moved_sources(fact: &Fact, moves: &[(&str, &str)]) -> Vec<String> {
    let moved = |source: &crate::fact::Source| {
        let (from, to) = moves.iter().find(|(from, _)| source.path() == Some(from))?;
        let start = names::offset_in(source.as_str(), source.path()?);
        Some(
            [
                &source.as_str()[..start],
                to,
                &source.as_str()[start + from.len()..],
            ]
            .concat(),
        )
    };
    fact.sources
        .iter()
        .map(|source| moved(source).unwrap_or_else(|| source.to_string()))
        .collect()
}

/// Replaces whole paths only, so that `a.rs` is left alone inside `data.rs`.
fn moved_text(text: &str, moves: &[(&str, &str)]) -> String {
    let (mut out, mut done) = (String::new(), 0);
    for path in names::paths(text) {
        if let Some((_, to)) = moves.iter().find(|(from, _)| *from == path) {
            let start = names::offset_in(text, path);
            out.extend([&text[done..start], to]);
            done = start + path.len();
        }
    }
    out + &text[done..]
}
