//! The files that a claim cites, and what became of them.

use serde::{Deserialize, Serialize};

use super::judge::{Claim, Judge};
use super::memo::key;
use super::{Reason, code, mentions};
use crate::fact::names::ends_with;
use crate::fact::source::glob;
use crate::git::{Missing, Mode, Oid};

/// With this share of its lines gone, a file is no longer the one that was described.
const REWRITTEN_PERCENT: u8 = 50;

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Cited {
    /// As the claim spells it.
    pub spelled: String,
    pub path: String,
    held: Held,
}

/// What the path held when it was cited.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
enum Held {
    File(Oid),
    /// A directory or a submodule. Only a source, not a passing mention, cares about its content.
    Directory(Option<Oid>),
    /// A digest of the files that match.
    Glob(u64),
}

impl Judge<'_> {
    /// What `claim` cites among the files of `commit`.
    pub fn cited(&mut self, claim: &Claim, commit: Oid) -> Result<Vec<Cited>, Missing> {
        let sources: Vec<&str> = claim.sources.iter().filter_map(|source| source.path()).collect();
        let memo_key = key((commit, claim.text, &sources));
        if let Some(cited) = self.memo.cited.get(&memo_key) {
            return Ok(cited.clone());
        }
        let tree = self.site.objects.tree_of(commit)?;
        let mut found: Vec<Cited> = Vec::new();
        for (spelled, is_source) in sources
            .into_iter()
            .map(|path| (path, true))
            .chain(mentions::paths(claim.text).into_iter().map(|path| (path, false)))
        {
            let mut resolved = self.site.objects.lookup(tree, spelled)?.map(|entry| {
                let held = if matches!(entry.mode, Mode::Directory | Mode::Submodule) {
                    Held::Directory(is_source.then_some(entry.oid))
                } else {
                    Held::File(entry.oid)
                };
                (spelled.to_owned(), held)
            });
            if resolved.is_none() {
                resolved = match glob(spelled) {
                    Some(_) => self.matching(tree, spelled)?.map(|digest| (spelled.into(), Held::Glob(digest))),
                    None => self.by_suffix(commit, tree, spelled)?,
                };
            }
            let counts = |path: &String| {
                !code::is_bookkeeping(path, self.site.settings)
                    && !found.iter().any(|known| known.path == *path && known.spelled == spelled)
            };
            found.extend(resolved.filter(|(path, _)| counts(path)).map(|(path, held)| Cited {
                spelled: spelled.into(),
                path,
                held,
            }));
        }
        self.memo.cited.insert(memo_key, found.clone());
        Ok(found)
    }

    fn by_suffix(&mut self, commit: Oid, tree: Oid, suffix: &str) -> Result<Option<(String, Held)>, Missing> {
        if !code::file_name(suffix).contains('.') {
            return Ok(None);
        }
        if !self.inventory.add(self.site, commit) {
            return Err(Missing(tree));
        }
        let mut there = Vec::new();
        for path in self.inventory.ending_with(suffix) {
            let file = self.site.objects.lookup(tree, path)?.filter(|entry| entry.mode.is_file());
            there.extend(file.map(|entry| (path.clone(), Held::File(entry.oid))));
            if there.len() > 1 {
                return Ok(None);
            }
        }
        Ok(there.pop())
    }

    /// A digest of the files in `tree` that match `pattern`, if any do.
    fn matching(&self, tree: Oid, pattern: &str) -> Result<Option<u64>, Missing> {
        let Some(matcher) = glob(pattern) else { return Ok(None) };
        let listed =
            if tree == self.site.tree { None } else { Some(self.site.objects.files(tree, &self.site.settings.dir)?) };
        let files = listed.as_deref().map_or_else(|| self.site.files(), Ok)?;
        let matches: Vec<_> =
            files.iter().filter(|(path, _)| matcher.is_match(path)).map(|(path, entry)| (path, entry.oid)).collect();
        Ok((!matches.is_empty()).then(|| key(matches)))
    }

    /// What has happened to a path since `commit`.
    pub fn fate(&mut self, cited: &Cited, commit: Oid) -> Result<Vec<Reason>, Missing> {
        let path = &cited.path;
        let changed = |differs: bool| Vec::from_iter(differs.then(|| Reason::Changed { path: path.clone() }));
        if let Held::Glob(then) = cited.held {
            let now = self.matching(self.site.tree, path)?;
            return Ok(now.map_or_else(
                || vec![Reason::PathGone { path: path.clone(), removal: None }],
                |now| changed(now != then),
            ));
        }
        let (mut reasons, mut place) = (Vec::new(), path.clone());
        let mut entry = self.site.entry(path)?;
        if entry.is_none() {
            let (last, removal) = self.follow(commit, path, None)?;
            entry = self.site.entry(&last)?;
            if entry.is_none() {
                // A bare file name that still names a file has not gone stale.
                let still_named = cited.spelled != *path
                    && self.site.files()?.iter().any(|(other, _)| ends_with(other, &cited.spelled));
                return Ok(if still_named {
                    changed(true)
                } else {
                    vec![Reason::PathGone { path: path.clone(), removal }]
                });
            }
            if cited.spelled == *path || !ends_with(&last, &cited.spelled) {
                reasons.push(Reason::Moved { cited: cited.spelled.clone(), to: last.clone() });
            }
            place = last;
        }
        match (cited.held, entry) {
            (Held::File(then), Some(now)) if now.oid != then && now.mode.is_file() && !code::is_lock_file(path) => {
                let percent = self.percent_lost(then, now.oid)?;
                reasons.push(if percent >= REWRITTEN_PERCENT {
                    Reason::Rewritten { path: place, percent }
                } else {
                    Reason::Changed { path: place }
                });
            }
            (Held::File(then) | Held::Directory(Some(then)), Some(now)) if now.oid != then => {
                reasons.push(Reason::Changed { path: place })
            }
            _ => {}
        }
        Ok(reasons)
    }

    pub fn percent_lost(&mut self, old: Oid, new: Oid) -> Result<u8, Missing> {
        let memo_key = key((old, new));
        if let Some(&percent) = self.memo.lost.get(&memo_key) {
            return Ok(percent);
        }
        let percent = match (self.site.text(old)?, self.site.text(new)?) {
            (Some(old), Some(new)) => code::percent_lost(&old, &new),
            _ => 0,
        };
        self.memo.lost.insert(memo_key, percent);
        Ok(percent)
    }
}
