//! How far the code has moved since a commit.

use super::carried::Carried;
use super::site::{Found, Site};
use crate::git::{Oid, Walk};

/// How many commits since `baseline` changed more than facts, the block's files and the settings.
pub fn code_commits_since(site: &Site, baseline: Oid) -> Found<usize> {
    let settings = site.settings;
    let bookkeeping = [
        settings.map_names(),
        vec![&settings.dir, crate::config::FILE],
    ]
    .concat();
    let commits = Carried::new(site, "code-commits", baseline).notes(
        Walk::between(baseline, site.tip),
        |walk| {
            let commits = site.reading(walk, &[], site.repo.commits_outside(walk, &bookkeeping))?;
            Ok(commits.into_iter().map(|commit| (commit, ())).collect())
        },
    )?;
    Ok(commits.len())
}
