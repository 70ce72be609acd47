//! Drift of a hand-written file, paragraph by paragraph.

use std::fmt::{self, Display};
use std::ops::Range;

use super::baseline::{Baseline, Standing};
use super::judge::{Claim, Site, judge};
use super::{Finding, Reason};
use crate::error::{Error, Result};
use crate::git::Oid;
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
    let content = workspace.read(path, limits::MAP_FILE)?;
    let content = content.ok_or_else(|| {
        Error::failed(format!("There is no file {path}."))
            .hint("Name a tracked text file, such as AGENTS.md.")
    })?;
    // Blame of a link would be of its name, not of the text.
    let real = workspace
        .inside(&workspace.locate(path)?)
        .map_or_else(|| path.into(), String::from);
    let objects = repo.objects()?;
    let committed = repo.head.filter(|&head| {
        objects
            .tree_of(head)
            .and_then(|tree| objects.lookup(tree, &real))
            != Ok(None)
    });
    let head = committed.ok_or_else(|| {
        Error::refused(format!("{path} has no history to compare with.")).hint("Commit it first.")
    })?;
    let site = Site::new(repo, &objects, settings, head, objects.tree_of(head)?);

    let lines: Vec<&str> = content.trim_start_matches(text::BOM).lines().collect();
    let generated = block::locate(&content).ok().flatten().map(|block| {
        text::line_at(&content, block.outer.start) - 1..text::line_at(&content, block.inner.end)
    });
    let spans: Vec<Range<usize>> = paragraphs(&lines)
        .into_iter()
        .filter(|span| {
            generated
                .as_ref()
                .is_none_or(|block| !block.contains(&(span.end - 1)))
        })
        .collect();
    let (blame, boundary) = (
        repo.blame(&real),
        repo.shallow_boundary().unwrap_or_default(),
    );
    let standing = |span: &Range<usize>| {
        let Ok(blame) = &blame else {
            return Standing::Unknown(Reason::ObjectsMissing);
        };
        let Some(commits) = blame
            .get(span.clone())
            .and_then(|lines| lines.iter().copied().collect::<Option<Vec<Oid>>>())
        else {
            return Standing::Current;
        };
        let newest = commits
            .into_iter()
            .filter_map(|commit| objects.commit(commit).ok())
            .reduce(|one, other| {
                let later = (other.committed > one.committed)
                    || (other.committed == one.committed
                        && repo.is_ancestor(one.oid, other.oid).unwrap_or(false));
                if later { other } else { one }
            });
        newest.map_or(Standing::Unknown(Reason::ObjectsMissing), |commit| {
            let doubt = boundary
                .contains(&commit.oid)
                .then_some(Reason::HistoryMissing);
            Standing::Since(Baseline {
                commit: commit.oid,
                cited_at: None,
                written: Some(commit.authored),
                doubt,
                reverted_by: None,
            })
        })
    };
    let paragraphs: Vec<Paragraph> = spans
        .iter()
        .map(|span| Paragraph {
            path: path.into(),
            line: span.start + 1,
            text: lines[span.clone()].join("\n"),
        })
        .collect();
    let claims: Vec<Claim> = paragraphs
        .iter()
        .zip(&spans)
        .map(|(paragraph, span)| Claim {
            text: &paragraph.text,
            sources: &[],
            standing: standing(span),
        })
        .collect();
    let verdicts = judge(&site, &claims)?;
    let findings = paragraphs
        .iter()
        .zip(verdicts)
        .filter_map(|(paragraph, mut reasons)| {
            // A line of a listing or a command says where a file is, which stays true when the file is rewritten.
            if !reasons.is_empty()
                && lines[..paragraph.line]
                    .iter()
                    .filter(|line| is_fence(line))
                    .count()
                    % 2
                    == 1
            {
                for reason in &mut reasons {
                    if let Reason::Rewritten { path, .. } | Reason::Reworked { path, .. } = reason {
                        *reason = Reason::Changed {
                            path: std::mem::take(path),
                        };
                    }
                }
            }
            Finding::new(paragraph.clone(), reasons)
        });
    Ok((findings.collect(), spans.len()))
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
