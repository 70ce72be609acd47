//! Which commits have been taken back.
//!
//! Only its message says what a revert undoes. Git writes "This reverts commit 1a2b3c4", GitLab's
//! button "This reverts merge request !12", and a squash of GitHub's "Reverts shop/ledger#12".
//! Reverting a merge takes back its whole branch, and a revert that is itself reverted counts for
//! nothing.

use rustc_hash::FxHashMap;

use super::{Commit, Objects, Oid, Repo, Walk};
use crate::error::Result;

const BY_GIT: &str = "This reverts commit ";
const BY_GITLAB: &str = "This reverts merge request ";
const BY_GITHUB: &str = "Reverts ";

/// Every revert's message has one of these.
pub const REVERT_PHRASES: [&str; 3] = [BY_GIT, BY_GITLAB, BY_GITHUB];

/// What a message says that its commit undoes.
#[derive(Debug, PartialEq, Eq)]
enum Target<'a> {
    /// For a merge, git also names the parent whose side stays.
    Commit {
        name: &'a str,
        kept: Option<&'a str>,
    },
    Request(Request),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Request {
    GitLab(u64),
    GitHub(u64),
}

fn targets(message: &str) -> Vec<Target<'_>> {
    let mut found = Vec::new();
    for rest in message.split(BY_GIT).skip(1) {
        let kept = rest
            .split("\n\n")
            .next()
            .and_then(|own| own.split_once("changes made to "));
        if let Some(name) = leading_hex(rest) {
            found.push(Target::Commit {
                name,
                kept: kept.and_then(|(_, rest)| leading_hex(rest)),
            });
        }
    }
    for line in message.lines().map(str::trim) {
        let gitlab = line
            .strip_prefix(BY_GITLAB)
            .and_then(|reference| number_after('!', reference));
        let github = line
            .strip_prefix(BY_GITHUB)
            .and_then(|reference| number_after('#', reference));
        found.extend(
            gitlab
                .map(Request::GitLab)
                .or(github.map(Request::GitHub))
                .map(Target::Request),
        );
    }
    found
}

fn leading_hex(text: &str) -> Option<&str> {
    text.split(|c: char| !c.is_ascii_hexdigit())
        .next()
        .filter(|hex| hex.len() >= 7)
}

/// The 12 of `!12` or `shop/ledger#12`, if that is all of `reference`.
fn number_after(sign: char, reference: &str) -> Option<u64> {
    let (project, number) = reference.trim_end_matches('.').rsplit_once(sign)?;
    if project.contains(char::is_whitespace) {
        None
    } else {
        number.parse().ok()
    }
}

impl Request {
    fn reference(self) -> String {
        match self {
            Self::GitLab(number) => format!("!{number}"),
            Self::GitHub(number) => format!("#{number}"),
        }
    }

    /// Whether the forge wrote `message` when it merged or squashed this request.
    fn is_merged_by(self, message: &str) -> bool {
        let subject = message.lines().next().unwrap_or(message);
        match self {
            Self::GitLab(number) => message.lines().any(|line| {
                let reference = line.trim().strip_prefix("See merge request ");
                reference.and_then(|reference| number_after('!', reference)) == Some(number)
            }),
            Self::GitHub(number) => {
                subject.starts_with(&format!("Merge pull request #{number} "))
                    || subject.ends_with(&format!("(#{number})"))
            }
        }
    }
}

impl Repo {
    /// Each commit that stands reverted by one of `commits`, with the commit that reverted it.
    pub fn reverted(&self, objects: &Objects, commits: &[Commit]) -> Result<FxHashMap<Oid, Oid>> {
        let mut undoers: FxHashMap<Oid, Vec<Oid>> = FxHashMap::default();
        let mut oldest_first: Vec<&Commit> = commits.iter().collect();
        oldest_first.sort_by_key(|commit| (commit.committed, commit.oid));
        for revert in oldest_first {
            for target in targets(&revert.message) {
                for undone in self.undone_by(objects, revert, &target)? {
                    undoers.entry(undone).or_default().push(revert.oid);
                }
            }
        }
        let mut known = FxHashMap::default();
        let mut standing = FxHashMap::default();
        for (&undone, by) in &undoers {
            if let Some(&by) = by.iter().rfind(|&&by| stands(by, &undoers, &mut known)) {
                standing.insert(undone, by);
            }
        }
        Ok(standing)
    }

    fn undone_by(&self, objects: &Objects, revert: &Commit, target: &Target) -> Result<Vec<Oid>> {
        let (commit, kept) = match *target {
            Target::Commit { name, kept } => (objects.commit_named(name)?, kept),
            Target::Request(request) => (self.merge_of(objects, revert, request)?, None),
        };
        let Some(commit) = commit else {
            return Ok(Vec::new());
        };
        let named = commit
            .parents
            .iter()
            .find(|parent| kept.is_some_and(|kept| parent.to_string().starts_with(kept)));
        match named.or(commit.parents.first()) {
            Some(&kept) if commit.parents.len() > 1 && objects.has(kept) => {
                self.commits(&Walk::between(kept, commit.oid))
            }
            _ => Ok(vec![commit.oid]),
        }
    }

    /// The commit below `revert` with which a forge merged `request`.
    fn merge_of(
        &self,
        objects: &Objects,
        revert: &Commit,
        request: Request,
    ) -> Result<Option<Commit>> {
        /// Few commits between the two mention the request, and the walk then stops early.
        const MOST_MENTIONS: [usize; 2] = [2, 100];
        for most in MOST_MENTIONS {
            let walk = Walk::of(revert.oid)
                .mentioning(&[&request.reference()])
                .at_most(most);
            for oid in self.commits(&walk)? {
                let commit = objects.commit(oid)?;
                if oid != revert.oid && request.is_merged_by(&commit.message) {
                    return Ok(Some(commit));
                }
            }
        }
        Ok(None)
    }
}

fn stands(
    commit: Oid,
    undoers: &FxHashMap<Oid, Vec<Oid>>,
    known: &mut FxHashMap<Oid, bool>,
) -> bool {
    if let Some(&stands) = known.get(&commit) {
        return stands;
    }
    // An abbreviated name could make a circle.
    known.insert(commit, true);
    let is_undone = undoers
        .get(&commit)
        .into_iter()
        .flatten()
        .any(|&by| stands(by, undoers, known));
    known.insert(commit, !is_undone);
    !is_undone
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_way_of_saying_it_is_read() {
        for (message, target) in [
            (
                "This reverts commit 1a2b3c4.",
                Target::Commit {
                    name: "1a2b3c4",
                    kept: None,
                },
            ),
            (
                "This reverts commit 1a2b3c4, reversing\nchanges made to 5d6e7f8.",
                Target::Commit {
                    name: "1a2b3c4",
                    kept: Some("5d6e7f8"),
                },
            ),
            (
                "Revert\n\nThis reverts merge request !12",
                Target::Request(Request::GitLab(12)),
            ),
            (
                "Revert (#13)\n\nReverts shop/ledger#12",
                Target::Request(Request::GitHub(12)),
            ),
        ] {
            assert_eq!(targets(message), [target]);
        }
        assert_eq!(
            targets("Reverts part of #12\nThis reverts commit hooks."),
            []
        );
    }

    #[test]
    fn a_request_is_known_by_its_whole_number() {
        assert!(Request::GitLab(12).is_merged_by("Merge\n\nSee merge request shop/ledger!12"));
        assert!(!Request::GitLab(12).is_merged_by("Merge\n\nSee merge request shop/ledger!123"));
        assert!(Request::GitHub(12).is_merged_by("Merge pull request #12 from a/b"));
        assert!(Request::GitHub(12).is_merged_by("Cap the imports (#12)\n\nBody"));
        assert!(!Request::GitHub(12).is_merged_by("Follow #12 up"));
    }
}
