//! Which commits a merge, a pick or a revert is combining.

use super::{Objects, Oid, Repo};
use crate::error::Result;

/// What is being applied to HEAD.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Incoming {
    /// A branch. The bases are the common ancestors.
    Merge(Oid),
    /// The change from `base` to `theirs`: a pick, or the other way round a revert.
    Change { base: Option<Oid>, theirs: Oid },
}

impl Repo {
    /// What git may be merging while the driver runs, when `MERGE_HEAD` and its kin don't exist yet.
    /// `labels` are those for conflict markers. Each guess must be confirmed against the driver's input.
    pub fn incoming_guesses(&self, objects: &Objects, labels: &[&str]) -> Vec<Incoming> {
        let heads = std::env::vars_os()
            .filter_map(|(name, _)| Oid::parse(name.to_str()?.strip_prefix("GITHEAD_")?));
        let mut guesses: Vec<Incoming> = heads.map(Incoming::Merge).collect();

        let [done, todo, applying] = [
            "rebase-merge/done",
            "sequencer/todo",
            "rebase-apply/original-commit",
        ]
        .map(|name| self.state_file(name));
        let lines = done
            .lines()
            .next_back()
            .into_iter()
            .chain(todo.lines().next())
            .chain(applying.lines())
            .chain(labels.iter().copied());
        let named = |line: &str| {
            line.split(' ')
                .take(3)
                .filter(|word| word.len() >= 4)
                .find_map(|word| objects.commit_named(word))
        };
        for commit in lines.filter_map(named) {
            for &parent in &commit.parents {
                guesses.push(Incoming::Change {
                    base: Some(parent),
                    theirs: commit.oid,
                });
                guesses.push(Incoming::Change {
                    base: Some(commit.oid),
                    theirs: parent,
                });
            }
            guesses.extend(commit.parents.is_empty().then_some(Incoming::Change {
                base: None,
                theirs: commit.oid,
            }));
        }
        guesses
    }

    /// What the operation that has stopped was merging. Git does not record it for a stash or a patch, nor
    /// which parent of a picked merge was meant; and an octopus has more than two sides.
    pub fn incoming(&self, objects: &Objects) -> Option<Incoming> {
        let with_parent = |name| {
            let commit = objects.commit(self.resolve(name)?).ok()?;
            (commit.parents.len() < 2).then(|| (commit.oid, commit.parents.first().copied()))
        };
        let pick = |name| with_parent(name).map(|(theirs, base)| Incoming::Change { base, theirs });
        if let [theirs] = self.state_file("MERGE_HEAD").lines().collect::<Vec<_>>()[..] {
            return Oid::parse(theirs).map(Incoming::Merge);
        }
        pick("CHERRY_PICK_HEAD")
            .or_else(|| {
                with_parent("REVERT_HEAD").and_then(|(base, theirs)| {
                    Some(Incoming::Change {
                        base: Some(base),
                        theirs: theirs?,
                    })
                })
            })
            .or_else(|| pick("REBASE_HEAD").filter(|_| self.is_rebasing()))
            .or_else(|| self.squashed().map(Incoming::Merge))
    }

    /// The tip of the branch that `merge --squash` has staged.
    fn squashed(&self) -> Option<Oid> {
        self.state_file("SQUASH_MSG")
            .lines()
            .find_map(|line| Oid::parse(line.strip_prefix("commit ")?))
    }

    /// The tree, conflict markers and all, that the last merge wrote to the work tree.
    pub fn auto_merge(&self) -> Option<Oid> {
        Oid::parse(
            &self
                .git(&["rev-parse", "--verify", "--quiet", "AUTO_MERGE^{tree}"])
                .text()
                .ok()?,
        )
    }

    /// The paths under `dir` that a commit of `side` has deleted since it parted from `other`.
    pub fn deleted_since(&self, side: Oid, other: Oid, dir: &str) -> Result<Vec<String>> {
        let only_deletions = [
            "--format=",
            "--name-only",
            "-z",
            "--no-renames",
            "--diff-filter=D",
        ];
        let log = self
            .log(&only_deletions)
            .args(["--full-history", "--diff-merges=separate"]);
        let paths = log.arg(format!("{other}..{side}")).paths([dir]).text()?;
        Ok(paths.split_terminator('\0').map(String::from).collect())
    }

    /// Whether a remote-tracking branch holds `commit`.
    pub fn is_published(&self, commit: Oid) -> bool {
        let git = self.git(&[
            "for-each-ref",
            "--count=1",
            "--contains",
            &commit.to_string(),
            "refs/remotes",
        ]);
        git.text().is_ok_and(|found| !found.is_empty())
    }

    /// Whether a series of picks, or a merge, is under way.
    pub fn is_mid_operation(&self) -> bool {
        self.is_rebasing()
            || ["sequencer", "MERGE_HEAD"]
                .iter()
                .any(|name| self.git_dir.join(name).exists())
    }

    /// Where HEAD was before the merge or the rebase that is just ending.
    pub fn head_before(&self) -> Option<Oid> {
        // A `git reset` in the middle of a rebase overwrites ORIG_HEAD.
        self.rebased_tip().or_else(|| self.resolve("ORIG_HEAD"))
    }

    /// The old tip of the branch whose rebase is under way, or just ending.
    pub fn rebased_tip(&self) -> Option<Oid> {
        self.rebase_commit("orig-head")
    }

    /// What the rebase that is under way, or just ending, builds on.
    pub fn rebase_onto(&self) -> Option<Oid> {
        self.rebase_commit("onto")
    }

    fn rebase_commit(&self, name: &str) -> Option<Oid> {
        ["rebase-merge", "rebase-apply"]
            .iter()
            .find_map(|dir| Oid::parse(self.state_file(&format!("{dir}/{name}")).trim()))
    }

    /// One of git's notes on what it is doing. Empty if there is none.
    fn state_file(&self, name: &str) -> String {
        String::from_utf8_lossy(&std::fs::read(self.git_dir.join(name)).unwrap_or_default())
            .into_owned()
    }
}
