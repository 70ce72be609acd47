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
        oids(self.git(&["rev-list"]).args(args).arg("--"))
    }

    /// Whether `ancestor` is `descendant` or in its history.
    pub fn is_ancestor(&self, ancestor: Oid, descendant: Oid) -> bool {
        ancestor == descendant
            || self
                .git(&[
                    "merge-base",
                    "--is-ancestor",
                    &ancestor.to_string(),
                    &descendant.to_string(),
                ])
                .succeeds()
    }

    /// The best common ancestors of `one` and a merge of the `others`.
    pub fn merge_bases(&self, one: Oid, others: &[Oid]) -> Vec<Oid> {
        let git = self
            .git(&["merge-base", "--all", &one.to_string()])
            .args(others.iter().map(Oid::to_string));
        oids(git).unwrap_or_default()
    }

    /// Every commit in `range`, on every side of every merge, that changed something under `paths`.
    pub fn changes_under(&self, range: &str, paths: &[&str]) -> Result<Vec<Logged>> {
        self.logged(&[range], paths)
    }

    /// The same in the history of `tip`, back to a time in seconds since 1970.
    pub fn changes_since(&self, time: i64, tip: Oid, paths: &[&str]) -> Result<Vec<Logged>> {
        self.logged(
            &[&format!("--max-age={}", time.max(0)), &tip.to_string()],
            paths,
        )
    }

    fn logged(&self, commits: &[&str], paths: &[&str]) -> Result<Vec<Logged>> {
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
        let log = self.log(&format).args(commits).paths(paths).text()?;
        let mut commits: Vec<Logged> = Vec::new();
        let mut fields = log.split('\0').map(|field| field.trim_start_matches('\n'));
        while let Some(field) = fields.next() {
            if let Some((commit, time)) = field
                .strip_prefix('\u{1}')
                .and_then(|header| header.split_once(' '))
            {
                let time = Timestamp::from_seconds(time.parse().unwrap_or_default());
                commits.extend(Oid::parse(commit).map(|commit| Logged {
                    commit,
                    time,
                    changes: Vec::new(),
                }));
            } else if field.starts_with(':') {
                // One colon per parent; a mode and then a blob for each parent and the commit; a status.
                let sides = 1 + field.bytes().take_while(|&byte| byte == b':').count();
                let mut blobs: Vec<Option<Oid>> = field
                    .split(' ')
                    .skip(sides)
                    .take(sides)
                    .map(Oid::parse)
                    .collect();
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

    /// The commits in `range` that are no merges and changed `path`, newest first.
    pub fn commits_to(&self, range: &str, path: &str) -> Result<Vec<Oid>> {
        oids(
            self.git(&[
                "rev-list",
                "--full-history",
                "--no-merges",
                "--topo-order",
                range,
            ])
            .paths([path]),
        )
    }

    /// The commits in `ranges` that are no merges and changed something outside `paths`.
    pub fn commits_outside(&self, ranges: &[&str], paths: &[&str]) -> Result<Vec<Oid>> {
        let git = self
            .git(&["rev-list", "--full-history", "--no-merges"])
            .args(ranges)
            .paths(["."]);
        oids(git.args(paths.iter().map(|path| format!(":(exclude,literal){path}"))))
    }

    /// Those of `commits` that are not in the history of `tip`, among others that aren't.
    pub fn outside_history(&self, commits: &[Oid], tip: Oid) -> Result<Vec<Oid>> {
        let list: String = commits.iter().map(|commit| format!("{commit}\n")).collect();
        oids(
            self.git(&["rev-list", "--stdin", &format!("^{tip}")])
                .input(list),
        )
    }

    /// The commit that last changed each line of a working file, spacing aside. `None` for an uncommitted line.
    pub fn blame(&self, path: &str) -> Result<Vec<Option<Oid>>> {
        let blamed = self
            .git(&["blame", "--porcelain", "-w", "-M", "--", path])
            .text()?;
        let mut lines = Vec::new();
        let mut header = None;
        // Each line of the file comes after a tab, below a header that begins with its commit.
        for line in blamed.split('\n') {
            if line.starts_with('\t') {
                lines.push(header.take().flatten());
            } else {
                header.get_or_insert_with(|| line.split(' ').next().and_then(Oid::parse));
            }
        }
        Ok(lines)
    }

    /// The commits whose parents a shallow clone lacks.
    pub fn shallow_boundary(&self) -> Vec<Oid> {
        std::fs::read_to_string(self.common_dir.join("shallow"))
            .unwrap_or_default()
            .lines()
            .filter_map(Oid::parse)
            .collect()
    }

    pub fn mainline(&self, tip: Oid) -> Result<Mainline> {
        let mut child = self
            .git(&[
                "rev-list",
                "--first-parent",
                "--timestamp",
                &tip.to_string(),
            ])
            .spawn()?;
        let lines = child
            .stdout
            .take()
            .map(|stdout| BufReader::new(stdout).lines());
        Ok(Mainline {
            child,
            lines,
            read: Vec::new(),
        })
    }
}

fn oids(git: Git) -> Result<Vec<Oid>> {
    Ok(git.text()?.lines().filter_map(Oid::parse).collect())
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
            self.read.push((
                Oid::parse(commit)?,
                Timestamp::from_seconds(time.parse().ok()?),
            ));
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
