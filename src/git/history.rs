//! Walks of history.

use std::io::{BufRead, BufReader, Lines};
use std::process::{Child, ChildStdout};

use super::{Git, Oid, Repo};
use crate::error::{Error, IoContext, Result, if_exists};
use crate::time::Timestamp;

/// Some commits: those that the tips reach and the hidden ones don't, newest first.
#[derive(Clone, Debug, Default)]
pub struct Walk {
    tips: Vec<Oid>,
    hidden: Vec<Oid>,
    most: Option<usize>,
    since: Option<Timestamp>,
    phrases: Vec<String>,
    skips_merges: bool,
}

impl Walk {
    pub fn of(tip: Oid) -> Self {
        Self::of_all([tip])
    }

    pub fn of_all(tips: impl IntoIterator<Item = Oid>) -> Self {
        Self {
            tips: tips.into_iter().collect(),
            ..Self::default()
        }
    }

    /// Git's `old..new`.
    pub fn between(old: Oid, new: Oid) -> Self {
        Self::of(new).hiding([old])
    }

    pub fn hiding(mut self, commits: impl IntoIterator<Item = Oid>) -> Self {
        self.hidden.extend(commits);
        self
    }

    pub fn at_most(self, count: usize) -> Self {
        Self {
            most: Some(count),
            ..self
        }
    }

    pub fn since(self, time: Timestamp) -> Self {
        Self {
            since: Some(time),
            ..self
        }
    }

    pub fn without_merges(self) -> Self {
        Self {
            skips_merges: true,
            ..self
        }
    }

    /// Only commits whose message has one of `phrases`.
    pub fn mentioning(mut self, phrases: &[&str]) -> Self {
        self.phrases
            .extend(phrases.iter().map(|phrase| (*phrase).to_owned()));
        self
    }

    /// Adds the walk to `git log` or `git rev-list`.
    pub(super) fn onto(&self, git: Git) -> Git {
        /// More would make the command line too long for some systems.
        const MOST_ARGUMENTS: usize = 100;
        let git = git
            .args(self.most.map(|count| format!("--max-count={count}")))
            .args(
                self.since
                    .map(|time| format!("--max-age={}", time.seconds().max(0))),
            )
            .args(self.skips_merges.then_some("--no-merges"))
            .arg("--fixed-strings")
            .args(self.phrases.iter().map(|phrase| format!("--grep={phrase}")));
        let hidden = self.hidden.iter().map(|commit| format!("^{commit}"));
        let revisions: Vec<String> = self.tips.iter().map(Oid::to_string).chain(hidden).collect();
        if (1..=MOST_ARGUMENTS).contains(&revisions.len()) {
            git.args(revisions)
        } else {
            git.arg("--stdin").input(revisions.join("\n") + "\n")
        }
    }
}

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
    /// A command that reads history, free of the personal settings that would change its answer or
    /// stop it. It sees commits as they are stored, like [`super::Objects`], not `git replace`'s.
    pub(super) fn reading(&self, args: &[&str]) -> Git {
        const NEUTRAL: [&str; 6] = [
            "log.follow=false",
            "log.showRoot=true",
            "i18n.logOutputEncoding=UTF-8",
            "diff.orderFile=/dev/null",
            "diff.algorithm=myers",
            "diff.ignoreSubmodules=none",
        ];
        let settings = NEUTRAL.into_iter().flat_map(|setting| ["-c", setting]);
        self.git(&["--no-replace-objects"])
            // `.git/info/grafts` is the older way to replace a commit's parents.
            .env("GIT_GRAFT_FILE", "")
            .args(settings)
            .args(args)
    }

    pub(super) fn log(&self, args: &[&str]) -> Git {
        self.reading(&["log", "--no-show-signature", "--no-color", "--no-notes"])
            .args(args)
    }

    pub fn commits(&self, walk: &Walk) -> Result<Vec<Oid>> {
        oids(walk.onto(self.reading(&["rev-list"])).arg("--"))
    }

    /// Whether `ancestor` is `descendant` or in its history.
    pub fn is_ancestor(&self, ancestor: Oid, descendant: Oid) -> Result<bool> {
        if ancestor == descendant {
            return Ok(true);
        }
        let git = self.reading(&[
            "merge-base",
            "--is-ancestor",
            &ancestor.to_string(),
            &descendant.to_string(),
        ]);
        Ok(git.answer()?.is_some())
    }

    /// The best common ancestors of `one` and a merge of the `others`.
    pub fn merge_bases(&self, one: Oid, others: &[Oid]) -> Result<Vec<Oid>> {
        let git = self
            .reading(&["merge-base", "--all", &one.to_string()])
            .args(others.iter().map(Oid::to_string));
        Ok(git.answer()?.map_or_else(Vec::new, |listed| {
            listed.lines().filter_map(Oid::parse).collect()
        }))
    }

    /// Every commit of `walk`, on every side of every merge, that changed something under `paths`.
    pub fn changes_under(&self, walk: &Walk, paths: &[&str]) -> Result<Vec<Logged>> {
        let git = self
            .log(&["--format=%x01%H %ct", "-z", "--raw", "-c", "--no-abbrev"])
            .args(["--no-renames", "--no-relative", "--full-history"]);
        parse_raw(&walk.onto(git).paths(paths).text()?)
            .ok_or_else(|| Error::failed("Cannot read the output of `git log`."))
    }

    /// The commits of `walk` that are no merges and changed `path`.
    pub fn commits_to(&self, walk: &Walk, path: &str) -> Result<Vec<Oid>> {
        let git = self.reading(&["rev-list", "--full-history", "--no-merges", "--topo-order"]);
        oids(walk.onto(git).paths([path]))
    }

    /// The commits of `walk` that are no merges and changed something outside `paths`.
    pub fn commits_outside(&self, walk: &Walk, paths: &[&str]) -> Result<Vec<Oid>> {
        let git = walk
            .onto(self.reading(&["rev-list", "--full-history", "--no-merges"]))
            .paths(["."]);
        oids(git.args(paths.iter().map(|path| format!(":(exclude,literal){path}"))))
    }

    /// The commit that last changed each line of a tracked working file, spacing aside. `None` for an
    /// uncommitted line.
    pub fn blame(&self, path: &str) -> Result<Vec<Option<Oid>>> {
        let git = self.reading(&[
            "blame",
            "--porcelain",
            "-w",
            "-M",
            "--no-ignore-revs-file",
            "--no-textconv",
        ]);
        let blamed = git.args(["--", path]).text()?;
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
    pub fn shallow_boundary(&self) -> Result<Vec<Oid>> {
        let path = self.common_dir.join("shallow");
        let listed = if_exists(std::fs::read_to_string(&path)).on("read", &path)?;
        Ok(listed
            .iter()
            .flat_map(|listed| listed.lines())
            .filter_map(Oid::parse)
            .collect())
    }

    pub fn mainline(&self, tip: Oid) -> Result<Mainline> {
        let mut git = self.reading(&[
            "rev-list",
            "--first-parent",
            "--timestamp",
            &tip.to_string(),
            "--",
        ]);
        let mut child = git.spawn()?;
        let lines = child
            .stdout
            .take()
            .map(|stdout| BufReader::new(stdout).lines());
        Ok(Mainline {
            git,
            child: Some(child),
            lines,
            read: Vec::new(),
            ending: Ok(()),
        })
    }
}

fn oids(git: Git) -> Result<Vec<Oid>> {
    Ok(git.text()?.lines().filter_map(Oid::parse).collect())
}

fn parse_raw(log: &str) -> Option<Vec<Logged>> {
    let mut commits: Vec<Logged> = Vec::new();
    let mut fields = log.split('\0').map(|field| field.trim_start_matches('\n'));
    while let Some(field) = fields.next() {
        if let Some(header) = field.strip_prefix('\u{1}') {
            let (commit, time) = header.split_once(' ')?;
            // Git prints nothing for a date that it can't read.
            let time = Timestamp::from_seconds(time.parse().unwrap_or(0));
            commits.push(Logged {
                commit: Oid::parse(commit)?,
                time,
                changes: Vec::new(),
            });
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
            let old = blobs.into_iter().flatten().collect();
            commits.last_mut()?.changes.push(FileChange {
                path: fields.next()?.into(),
                old,
                new,
            });
        }
    }
    commits.retain(|commit| !commit.changes.is_empty());
    Some(commits)
}

/// A commit's first-parent history, read only as far as it is asked for.
pub struct Mainline {
    git: Git,
    /// `None` once the walk has ended.
    child: Option<Child>,
    lines: Option<Lines<BufReader<ChildStdout>>>,
    read: Vec<(Oid, Timestamp)>,
    ending: Result<()>,
}

impl Mainline {
    /// The commit `depth` steps below the tip, with its time. `None` past the first commit.
    pub fn at(&mut self, depth: usize) -> Result<Option<(Oid, Timestamp)>> {
        while self.read.len() <= depth {
            let line = self
                .lines
                .as_mut()
                .and_then(Iterator::next)
                .transpose()
                .on("read", "git's output")?;
            let parsed = line.and_then(|line| {
                let (time, commit) = line.split_once(' ')?;
                Some((
                    Oid::parse(commit)?,
                    Timestamp::from_seconds(time.parse().ok()?),
                ))
            });
            match parsed {
                Some(commit) => self.read.push(commit),
                None => return self.end().map(|()| None),
            }
        }
        Ok(Some(self.read[depth]))
    }

    /// The output of a git that was killed looks like a short history, so its status decides.
    fn end(&mut self) -> Result<()> {
        self.lines = None;
        if let Some(child) = self.child.take() {
            let output = child.wait_with_output().on("wait for", "git");
            self.ending = output.and_then(|output| self.git.check(output)).map(drop);
        }
        self.ending.clone()
    }
}

impl Drop for Mainline {
    fn drop(&mut self) {
        if let Some(child) = &mut self.child {
            // The walk may have ended by itself.
            let _ = child.kill();
            let _ = child.wait();
        }
    }
}
