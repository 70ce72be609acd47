//! Which commits have been taken back.

use rustc_hash::FxHashMap;

use crate::git::{Commit, Oid};

pub const REVERT_PHRASE: &str = "This reverts commit ";

/// For each commit that stands reverted, its name as the message gives it, with the commit that reverted it.
/// A revert that was itself reverted does not count.
pub fn reverted(commits: &[Commit]) -> Vec<(String, Oid)> {
    let reverts: Vec<(&str, Oid)> = commits
        .iter()
        .flat_map(|commit| {
            commit
                .message
                .split(REVERT_PHRASE)
                .skip(1)
                .map(move |rest| (rest, commit.oid))
        })
        .filter_map(|(rest, by)| {
            Some((
                rest.split(|c: char| !c.is_ascii_hexdigit())
                    .next()
                    .filter(|hex| hex.len() >= 7)?,
                by,
            ))
        })
        .collect();
    let mut known = FxHashMap::default();
    reverts
        .iter()
        .filter(|(_, by)| stands(*by, &reverts, &mut known))
        .map(|(hex, by)| ((*hex).to_owned(), *by))
        .collect()
}

fn stands(commit: Oid, reverts: &[(&str, Oid)], known: &mut FxHashMap<Oid, bool>) -> bool {
    if let Some(&stands) = known.get(&commit) {
        return stands;
    }
    // An abbreviated name could make a circle.
    known.insert(commit, true);
    let name = commit.to_string();
    let undone = reverts
        .iter()
        .any(|(hex, by)| name.starts_with(hex) && stands(*by, reverts, known));
    known.insert(commit, !undone);
    !undone
}
