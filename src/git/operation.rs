//! Which commits a merge, a pick or a revert is combining.

use super::{Objects, Oid, Repo};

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
        let heads = std::env::vars_os().filter_map(|(name, _)| Oid::parse(name.to_str()?.strip_prefix("GITHEAD_")?));
        let mut guesses: Vec<Incoming> = heads.map(Incoming::Merge).collect();

        let read = |name: &str| {
            std::fs::read(self.git_dir.join(name))
                .map(|bytes| String::from_utf8_lossy(&bytes).into_owned())
                .unwrap_or_default()
        };
        let (done, todo, applying) =
            (read("rebase-merge/done"), read("sequencer/todo"), read("rebase-apply/original-commit"));
        let lines = done
            .lines()
            .next_back()
            .into_iter()
            .chain(todo.lines().next())
            .chain(applying.lines())
            .chain(labels.iter().copied());
        let named = |line: &str| {
            line.split(' ').take(3).filter(|word| word.len() >= 4).find_map(|word| objects.commit_named(word))
        };
        for commit in lines.filter_map(named) {
            for &parent in &commit.parents {
                guesses.push(Incoming::Change { base: Some(parent), theirs: commit.oid });
                guesses.push(Incoming::Change { base: Some(commit.oid), theirs: parent });
            }
            guesses.extend(commit.parents.is_empty().then_some(Incoming::Change { base: None, theirs: commit.oid }));
        }
        guesses
    }

    /// What the operation that has stopped was merging. Git does not record it for a stash or a patch.
    pub fn incoming(&self, objects: &Objects) -> Option<Incoming> {
        let with_parent = |name| {
            let commit = objects.commit(self.resolve(name)?).ok()?;
            Some((commit.oid, commit.parents.first().copied()))
        };
        let pick = |name| with_parent(name).map(|(theirs, base)| Incoming::Change { base, theirs });
        let squashed = || {
            let message = std::fs::read(self.git_dir.join("SQUASH_MSG")).ok()?;
            String::from_utf8_lossy(&message).lines().find_map(|line| Oid::parse(line.strip_prefix("commit ")?))
        };
        self.resolve("MERGE_HEAD")
            .map(Incoming::Merge)
            .or_else(|| pick("CHERRY_PICK_HEAD"))
            .or_else(|| {
                with_parent("REVERT_HEAD")
                    .and_then(|(base, theirs)| Some(Incoming::Change { base: Some(base), theirs: theirs? }))
            })
            .or_else(|| pick("REBASE_HEAD").filter(|_| self.is_rebasing()))
            .or_else(|| squashed().map(Incoming::Merge))
    }

    /// Whether a remote-tracking branch holds `commit`.
    pub fn is_published(&self, commit: Oid) -> bool {
        let git = self.git(&["for-each-ref", "--count=1", "--contains", &commit.to_string(), "refs/remotes"]);
        git.text().is_ok_and(|found| !found.is_empty())
    }

    /// Whether a series of picks, or a merge, is under way.
    pub fn is_mid_operation(&self) -> bool {
        self.is_rebasing() || ["sequencer", "MERGE_HEAD"].iter().any(|name| self.git_dir.join(name).exists())
    }

    /// Where HEAD was before the merge or the rebase that is just ending.
    pub fn head_before(&self) -> Option<Oid> {
        // A `git reset` in the middle of a rebase overwrites ORIG_HEAD.
        let saved = ["rebase-merge", "rebase-apply"]
            .iter()
            .find_map(|dir| std::fs::read_to_string(self.git_dir.join(dir).join("orig-head")).ok());
        saved.and_then(|hex| Oid::parse(hex.trim())).or_else(|| self.resolve("ORIG_HEAD"))
    }
}
