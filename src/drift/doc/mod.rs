//! Drift of a hand-written file, paragraph by paragraph.

use std::fmt::{self, Display};
use std::ops::Range;

use super::claim::{Baseline, Claim, Standing};
use super::evidence::Site;
use super::finding::{Finding, Reason};
use super::judge::judge;
use crate::error::{Error, Result};
use crate::git::{Commit, Oid, Walk};
use crate::store::Workspace;
use crate::{block, limits, text};

/// Displays as `AGENTS.md:12`.
#[derive(Clone, Debug)]
pub struct Paragraph {
    pub path: String,
    pub line: usize,
    pub text: String,
}

impl Display for Paragraph {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}:{}", self.path, self.line)
    }
}

/// The drift of each paragraph of the file at `path`, and how many paragraphs it has.
pub fn assess_doc(workspace: &Workspace, path: &str) -> Result<(Vec<Finding<Paragraph>>, usize)> {
    let Workspace { repo, settings, .. } = workspace;
    let content = workspace.read(path, limits::MAP_FILE)?.ok_or_else(|| {
        Error::failed(format!("There is no file {path}."))
            .hint("Name a tracked text file, such as AGENTS.md.")
    })?;
    // Blame of a link would be of its name, not of the text.
    let real = workspace
        .inside(&workspace.locate(path)?)
        .map_or_else(|| path.into(), String::from);
    let objects = repo.objects()?;
    let uncommitted = || {
        Error::refused(format!("{path} has no history to compare with.")).hint("Commit it first.")
    };
    let site = Site::at(repo, &objects, settings, repo.head.ok_or_else(uncommitted)?)?;
    if site.if_fetched(site.entry(&real))? == Some(None) {
        return Err(uncommitted());
    }

    let lines: Vec<&str> = content.trim_start_matches(text::BOM).lines().collect();
    let mut spans = paragraphs(&lines);
    if let Ok(Some(block)) = block::locate(&content) {
        let generated = text::line_at(&content, block.outer.start) - 1
            ..text::line_at(&content, block.inner.end);
        spans.retain(|span| !generated.contains(&(span.end - 1)));
    }
    let texts: Vec<String> = spans
        .iter()
        .map(|span| lines[span.clone()].join("\n"))
        .collect();
    let blame = site.if_fetched(site.reading(&Walk::of(site.tip), &[&real], repo.blame(&real)))?;
    let mut claims = Vec::new();
    for (text, span) in texts.iter().zip(&spans) {
        let standing = match &blame {
            Some(blame) => standing(&site, blame.get(span.clone()).unwrap_or(&[]))?,
            None => Standing::Unknown(Reason::ObjectsMissing),
        };
        claims.push(Claim::new(text, standing));
    }

    let mut findings = Vec::new();
    for ((text, span), mut reasons) in texts.iter().zip(&spans).zip(judge(&site, &claims)?) {
        if !reasons.is_empty() && is_in_fence(&lines, span.start) {
            reasons = reasons.into_iter().map(never_suspect).collect();
        }
        let paragraph = Paragraph {
            path: path.into(),
            line: span.start + 1,
            text: text.clone(),
        };
        findings.extend(Finding::new(paragraph, reasons));
    }
    Ok((findings, spans.len()))
}

/// A paragraph is as old as the newest commit that is `blamed` for one of its lines.
fn standing(site: &Site, blamed: &[Option<Oid>]) -> Result<Standing> {
    let mut newest: Option<Commit> = None;
    for line in blamed {
        let Some(commit) = *line else {
            return Ok(Standing::Current);
        };
        let commit = site.objects.commit(commit)?;
        let is_later = match &newest {
            Some(kept) if kept.committed == commit.committed => {
                site.is_ancestor(kept.oid, commit.oid)?
            }
            Some(kept) => kept.committed < commit.committed,
            None => true,
        };
        if is_later {
            newest = Some(commit);
        }
    }
    Ok(newest.map_or(Standing::Current, |commit| {
        Standing::Since(Baseline {
            written: Some(commit.authored),
            doubt: site
                .boundary
                .contains(&commit.oid)
                .then_some(Reason::HistoryMissing),
            ..Baseline::at(commit.oid)
        })
    }))
}

/// A line of a listing or a command says where a file is, which stays true when the file is rewritten.
fn never_suspect(reason: Reason) -> Reason {
    match reason {
        Reason::Rewritten { path, .. } | Reason::Reworked { path, .. } => Reason::Changed { path },
        other => other,
    }
}

fn is_in_fence(lines: &[&str], index: usize) -> bool {
    lines[..=index].iter().filter(|line| is_fence(line)).count() % 2 == 1
}

fn is_fence(line: &str) -> bool {
    ["```", "~~~"]
        .iter()
        .any(|marks| line.trim_start().starts_with(marks))
}

/// Splits at blank lines. Each heading, list item, table row and line of a code block stands alone,
/// since people change those one at a time.
fn paragraphs(lines: &[&str]) -> Vec<Range<usize>> {
    let mut spans: Vec<Range<usize>> = Vec::new();
    let (mut in_fence, mut continues) = (false, false);
    for (index, line) in lines.iter().map(|line| line.trim()).enumerate() {
        let is_fence = is_fence(line);
        in_fence ^= is_fence;
        let stands_alone = in_fence || line.starts_with(['#', '|']) || line.starts_with("<!--");
        let is_item = ["- ", "* ", "+ ", ". ", ") "].iter().any(|mark| {
            line.trim_start_matches(|c: char| c.is_ascii_digit())
                .starts_with(mark)
        });
        match spans.last_mut() {
            _ if line.is_empty() || is_fence => {}
            Some(span) if continues && !stands_alone && !is_item => span.end = index + 1,
            _ => spans.push(index..index + 1),
        }
        continues = !(line.is_empty() || is_fence || stands_alone);
    }
    spans
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn items_rows_and_code_lines_stand_alone() {
        let lines = [
            "# Title", "one", "two", "", "- item", "  more", "2. item", "| a |", "```", "x", "y",
            "```", "end",
        ];
        assert_eq!(
            paragraphs(&lines),
            [0..1, 1..3, 4..6, 6..7, 7..8, 9..10, 10..11, 12..13]
        );
    }
}
