//! Walks of history.

use std::io::{BufRead, BufReader, Lines};
use std::process::{Child, ChildStdout};

use super::{Git, Oid, Repo};
use crate::error::Result;
use crate::time::Timestamp;

/// A commit with what it did to some paths.
#[derive(Clone, Debug)]
pub struct Logged {
    pub commit: Oid,
    pub time: Timestamp,
    pub changes: Vec<FileChange>,
}

/// A file that differs from the same path in every parent.
#[derive(Clone, Debug)]
pub struct FileChange {
    pub path: String,
    /// The parents' blobs, where they have one.
    pub old: Vec<Oid>,
    pub new: Option<Oid>,
}

impl Repo {
    /// `git log`, whatever the user's settings for it are.
    pub fn log(&self, args: &[&str]) -> Git {
        let neutral = [
            "-c",
            "log.follow=false",
            "-c",
            "log.showRoot=true",
            "log",
            "--no-show-signature",
            "--no-color",
            "--no-notes",
        ];
        self.git(&neutral).args(args)
    }

    /// The commits that `git rev-list` gives for `args`.
    pub fn rev_list(&self, args: &[&str]) -> Result<Vec<Oid>> {
        Ok(self.git(&["rev-list"]).args(args).text()?.lines().filter_map(Oid::parse).collect())
    }

    /// Whether `ancestor` is `descendant` or in its history.
    pub fn is_ancestor(&self, ancestor: Oid, descendant: Oid) -> bool {
        ancestor == descendant
            || self.git(&["merge-base", "--is-ancestor", &ancestor.to_string(), &descendant.to_string()]).succeeds()
    }

    /// The best common ancestors of `one` and a merge of the `others`.
    pub fn merge_bases(&self, one: Oid, others: &[Oid]) -> Vec<Oid> {
        let git = self.git(&["merge-base", "--all", &one.to_string()]).args(others.iter().map(Oid::to_string));
        git.text().unwrap_or_default().lines().filter_map(Oid::parse).collect()
    }

    /// Every commit in `range`, on every side of every merge, that changed something under `paths`.
    pub fn changes_under(&self, range: &str, paths: &[&str]) -> Result<Vec<Logged>> {
        let format = [
            "--format=%x01%H %ct",
            "-z",
            "--raw",
            "-c",
            "--no-abbrev",
            "--no-renames",
            "--no-relative",
            "--full-history",
        ];
        let log = self.log(&format).arg(range).paths(paths).text()?;
        let mut commits: Vec<Logged> = Vec::new();
        let mut fields = log.split('\0').map(|field| field.trim_start_matches('\n'));
        while let Some(field) = fields.next() {
            if let Some((commit, time)) = field.strip_prefix('\u{1}').and_then(|header| header.split_once(' ')) {
                let time = Timestamp::from_seconds(time.parse().unwrap_or_default());
                commits.extend(Oid::parse(commit).map(|commit| Logged { commit, time, changes: Vec::new() }));
            } else if field.starts_with(':') {
                // One colon per parent; a mode and then a blob for each parent and the commit; a status.
                let sides = 1 + field.bytes().take_while(|&byte| byte == b':').count();
                let mut blobs: Vec<Option<Oid>> = field.split(' ').skip(sides).take(sides).map(Oid::parse).collect();
                let new = blobs.pop().flatten();
                if let Some((commit, path)) = commits.last_mut().zip(fields.next()) {
                    commit.changes.push(FileChange {
                        path: path.into(),
                        old: blobs.into_iter().flatten().collect(),
                        new,
                    });
                }
            }
        }
        commits.retain(|commit| !commit.changes.is_empty());
        Ok(commits)
    }

    pub fn mainline(&self, tip: Oid) -> Result<Mainline> {
        let mut child = self.git(&["rev-list", "--first-parent", "--timestamp", &tip.to_string()]).spawn()?;
        let lines = child.stdout.take().map(|stdout| BufReader::new(stdout).lines());
        Ok(Mainline { child, lines, read: Vec::new() })
    }
}

/// A commit's first-parent history, read only as far as it is asked for.
pub struct Mainline {
    child: Child,
    lines: Option<Lines<BufReader<ChildStdout>>>,
    read: Vec<(Oid, Timestamp)>,
}

impl Mainline {
    /// The commit `depth` steps below the tip, with its time.
    pub fn at(&mut self, depth: usize) -> Option<(Oid, Timestamp)> {
        while self.read.len() <= depth {
            let line = self.lines.as_mut()?.next()?.ok()?;
            let (time, commit) = line.split_once(' ')?;
            self.read.push((Oid::parse(commit)?, Timestamp::from_seconds(time.parse().ok()?)));
        }
        Some(self.read[depth])
    }
}

impl Drop for Mainline {
    fn drop(&mut self) {
        // The walk may have ended by itself.
        let _ = self.child.kill();
        let _ = self.child.wait();
    }
}
