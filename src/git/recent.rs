//! What the latest commits did to each file: its earlier names, and who changed it last.

use rustc_hash::FxHashSet;
use serde::{Deserialize, Serialize};

use super::{Oid, Repo};
use crate::error::{Error, Result};

/// How far back to look, so that the first look at a long history is still brief.
const DEPTH: usize = 2000;

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct RecentCommit {
    pub oid: Oid,
    /// When it was committed, in seconds.
    pub time: i64,
    pub author: String,
    pub subject: String,
    /// Git's `--name-status -z` listing. One string loads from a cache faster than many.
    changes: String,
}

impl RecentCommit {
    /// Each path that changed, with the name it had before if it was renamed.
    fn changes(&self) -> impl Iterator<Item = (&str, Option<&str>)> {
        let mut fields = self.changes.split('\0');
        std::iter::from_fn(move || {
            let old = if fields.next()?.starts_with('R') {
                fields.next()
            } else {
                None
            };
            Some((fields.next()?, old))
        })
    }
}

/// The commits below one tip, newest first and without merges.
#[derive(Serialize, Deserialize)]
pub struct Recent {
    tip: Oid,
    /// The directory whose changes are left out.
    skipped: String,
    shallow: bool,
    commits: Vec<RecentCommit>,
}

impl Recent {
    /// Whether this is what [`Repo::recent`] would give.
    pub fn is_current(&self, repo: &Repo, skipped: &str) -> bool {
        repo.head == Some(self.tip) && self.is_like(repo, skipped)
    }

    fn is_like(&self, repo: &Repo, skipped: &str) -> bool {
        self.skipped == skipped && self.shallow == repo.is_shallow()
    }

    /// The names that `paths` had before, and the latest `limit` commits to them under any name.
    pub fn follow(&self, paths: &[String], limit: usize) -> (Vec<String>, Vec<RecentCommit>) {
        let mut names: FxHashSet<&str> = paths.iter().map(String::as_str).collect();
        let (mut earlier, mut latest) = (Vec::new(), Vec::new());
        for commit in &self.commits {
            let covered = |path: &str| {
                names.contains(path)
                    || path
                        .match_indices('/')
                        .any(|(at, _)| names.contains(&path[..at]))
            };
            let wanted = |(_, old): &(&str, Option<&str>)| old.is_some() || latest.len() < limit;
            let touched: Vec<_> = commit
                .changes()
                .filter(wanted)
                .filter(|(path, _)| covered(path))
                .collect();
            if !touched.is_empty() && latest.len() < limit {
                latest.push(commit.clone());
            }
            earlier.extend(
                touched
                    .into_iter()
                    .filter_map(|(_, old)| old)
                    .filter(|old| names.insert(old))
                    .map(String::from),
            );
        }
        (earlier, latest)
    }
}

impl Repo {
    /// The commits below `tip`. With those below another tip `known`, git reads only the difference.
    pub fn recent(&self, tip: Oid, skipped: &str, known: Option<Recent>) -> Result<Recent> {
        let updated = known
            .filter(|known| known.is_like(self, skipped))
            .and_then(|mut known| {
                let range = format!("{}...{tip}", known.tip);
                // Only a whole walk gives git's order for the two sides of a merge.
                self.reading(&["rev-list", "--merges", "-1", &range, "--"])
                    .text()
                    .ok()
                    .filter(String::is_empty)?;
                let (gone, mut commits) = self.sides(&range, skipped).ok()?;
                let complete = gone.len() + commits.len() < DEPTH;
                // Of a history that was cut off, going far back would leave too little.
                let enough = gone.len() < DEPTH / 10;
                known.commits.retain(|commit| !gone.contains(&commit.oid));
                commits.append(&mut known.commits);
                commits.truncate(DEPTH);
                (complete && enough).then_some(commits)
            });
        let commits = match updated {
            Some(commits) => commits,
            None => self.sides(&tip.to_string(), skipped)?.1,
        };
        Ok(Recent {
            tip,
            skipped: skipped.into(),
            shallow: self.is_shallow(),
            commits,
        })
    }

    /// The commits on the left of `range` by name, and the others whole.
    fn sides(&self, range: &str, skipped: &str) -> Result<(FxHashSet<Oid>, Vec<RecentCommit>)> {
        let log = |renames: &str| {
            let format = [
                "--format=%x00%x01%m%H %ct %an%x02%s",
                "--encoding=UTF-8",
                "-z",
                "--name-status",
                "--no-relative",
            ];
            let walk = [
                "--left-right",
                "--no-merges",
                "--full-history",
                renames,
                &format!("-{DEPTH}"),
                range,
            ];
            let paths = ["--", &format!(":(exclude,literal){skipped}")];
            self.log(&format).args(walk).args(paths).text()
        };
        // A partial clone lacks the contents that finding an edited rename takes.
        let log = log(if self.is_partial() { "-M100%" } else { "-M" })?;
        let (mut left, mut right) = (FxHashSet::default(), Vec::new());
        for entry in log.split("\0\u{1}") {
            match entry
                .split_at_checked(1)
                .and_then(|(side, rest)| Some((side, parse(rest)?)))
            {
                Some(("<", commit)) => left.extend([commit.oid]),
                Some((_, commit)) => right.push(commit),
                None => {}
            }
        }
        Ok((left, right))
    }

    /// The paths that `git diff RANGE` shows, a renamed file under both its names.
    pub fn paths_in_diff(&self, range: &str) -> Result<Vec<String>> {
        let diff = self.reading(&[
            "diff",
            "--name-only",
            "-z",
            "--no-renames",
            "--no-relative",
            "--end-of-options",
            range,
            "--",
        ]);
        let listed = diff.text().map_err(|cause| {
            Error::failed(format!(
                "Cannot compare `{range}`: {}",
                cause.message.lines().next().unwrap_or_default()
            ))
            .hint("Give what `git diff` takes, such as `HEAD` or `main...HEAD`.")
        })?;
        Ok(listed.split_terminator('\0').map(String::from).collect())
    }
}

fn parse(entry: &str) -> Option<RecentCommit> {
    let (header, changes) = entry.split_once('\0')?;
    let (oid, rest) = header.split_once(' ')?;
    let (time, rest) = rest.split_once(' ')?;
    let (author, subject) = rest.split_once('\u{2}')?;
    Some(RecentCommit {
        oid: Oid::parse(oid)?,
        time: time.parse().ok()?,
        author: author.into(),
        subject: crate::text::clip(subject, 120),
        changes: changes.trim_start_matches('\n').into(),
    })
}
