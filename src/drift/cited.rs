//! The files that a claim cites, and what became of them.

use serde::{Deserialize, Serialize};

use super::code::{self, Loss};
use super::judge::{Claim, Judge};
use super::memo::key;
use super::{Reason, mentions};
use crate::fact::source::{WILDCARDS, glob};
use crate::git::{Entry, Mode, Oid, Unreadable};
use crate::path::ends_with;

/// With this share of its lines gone, a file is no longer the one that was described.
const REWRITTEN_PERCENT: usize = 50;
/// Below this many lines gone, a share says nothing: any change to a one-line file takes all of it.
const FEWEST_LINES: usize = 2;
/// The same among the lines that name what a fact names, where an ordinary edit is likelier to fall.
const FEWEST_NAMING_LINES: usize = 3;
/// Those lines also go in any small refactoring, so they count only in a file that has lost this share of all.
const REWORKED_PERCENT: usize = 25;

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Cited {
    /// As the claim spells it.
    pub spelled: String,
    pub path: String,
    held: Held,
}

/// What a claim cites at one commit.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Citations {
    pub found: Vec<Cited>,
    /// What looks like a file's whole path, but is not there.
    pub absent: Vec<String>,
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

fn cited_key(claim: &Claim, commit: Oid) -> u64 {
    key((
        commit,
        claim.text,
        claim
            .sources
            .iter()
            .map(|source| source.as_str())
            .collect::<Vec<_>>(),
    ))
}

impl Judge<'_> {
    /// Lists the trees in which `claims` will look for the end of a path, all at once since that is quicker.
    pub fn prepare_suffixes<'c>(&mut self, claims: impl Iterator<Item = (&'c Claim<'c>, Oid)>) {
        let objects = self.site.objects;
        let needs_listing = |(claim, commit): &(&Claim, Oid)| {
            let is_partial = |path: &&str| {
                path.contains('.')
                    && objects
                        .tree_of(*commit)
                        .and_then(|tree| objects.lookup(tree, path))
                        == Ok(None)
            };
            !self.memo.cited.contains_key(&cited_key(claim, *commit))
                && mentions::paths(claim.text).iter().any(is_partial)
        };
        let commits: Vec<Oid> = claims
            .filter(needs_listing)
            .map(|(_, commit)| commit)
            .collect();
        self.inventory.add(self.site, commits);
    }

    /// What `claim` cites among the files of `commit`.
    pub fn cited(&mut self, claim: &Claim, commit: Oid) -> Result<Citations, Unreadable> {
        let memo_key = cited_key(claim, commit);
        if let Some(cited) = self.memo.cited.get(&memo_key) {
            return Ok(cited.clone());
        }
        let tree = self.site.objects.tree_of(commit)?;
        let (mut found, mut absent) = (Vec::<Cited>::new(), Vec::new());
        for (spelled, is_source) in claim
            .sources
            .iter()
            .filter_map(|source| source.path())
            .map(|path| (path, true))
            .chain(
                mentions::paths(claim.text)
                    .into_iter()
                    .map(|path| (path, false)),
            )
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
                    Some(_) => self
                        .matching(tree, spelled)?
                        .map(|digest| (spelled.into(), Held::Glob(digest))),
                    None => self.by_suffix(commit, tree, spelled)?,
                };
            }
            let is_whole_path = is_source
                || (spelled.contains('/') && crate::path::file_name(spelled).contains('.'));
            if resolved.is_none()
                && is_whole_path
                && code::could_be_tracked(spelled, self.site.settings)
            {
                absent.push(spelled.into());
            }
            let counts = |path: &String| {
                !crate::code::is_bookkeeping(path, self.site.settings)
                    && !found
                        .iter()
                        .any(|known| known.path == *path && known.spelled == spelled)
            };
            found.extend(
                resolved
                    .filter(|(path, _)| counts(path))
                    .map(|(path, held)| Cited {
                        spelled: spelled.into(),
                        path,
                        held,
                    }),
            );
        }
        let citations = Citations { found, absent };
        self.memo.cited.insert(memo_key, citations.clone());
        Ok(citations)
    }

    fn by_suffix(
        &mut self,
        commit: Oid,
        tree: Oid,
        suffix: &str,
    ) -> Result<Option<(String, Held)>, Unreadable> {
        if !crate::path::file_name(suffix).contains('.') {
            return Ok(None);
        }
        self.inventory.add(self.site, [commit]);
        if !self.inventory.is_whole(commit) {
            return Err(Unreadable::Absent(tree));
        }
        let mut there = Vec::new();
        for path in self.inventory.ending_with(suffix) {
            let file = self
                .site
                .objects
                .lookup(tree, path)?
                .filter(|entry| entry.mode.is_file());
            there.extend(file.map(|entry| (path.clone(), Held::File(entry.oid))));
            if there.len() > 1 {
                return Ok(None);
            }
        }
        Ok(there.pop())
    }

    /// A digest of the files in `tree` that match `pattern`, if any do.
    fn matching(&self, tree: Oid, pattern: &str) -> Result<Option<u64>, Unreadable> {
        let Some(matcher) = glob(pattern) else {
            return Ok(None);
        };
        let listed = if tree == self.site.tree {
            None
        } else {
            Some(self.site.objects.files(tree, &self.site.settings.dir)?)
        };
        let files = listed.as_deref().map_or_else(|| self.site.files(), Ok)?;
        let matches: Vec<_> = files
            .iter()
            .filter(|(path, _)| matcher.is_match(path))
            .map(|(path, entry)| (path, entry.oid))
            .collect();
        Ok((!matches.is_empty()).then(|| key(matches)))
    }

    /// What has happened since `commit` to a path that was cited together with `names`.
    pub fn fate(
        &mut self,
        cited: &Cited,
        commit: Oid,
        names: &[&str],
    ) -> Result<Vec<Reason>, Unreadable> {
        let path = &cited.path;
        if let Held::Glob(then) = cited.held {
            return Ok(match self.matching(self.site.tree, path)? {
                None => vec![self.fate_of_unmatched(path, commit)?],
                Some(now) => {
                    Vec::from_iter((now != then).then(|| Reason::Changed { path: path.clone() }))
                }
            });
        }
        let (mut reasons, mut place) = (Vec::new(), path.clone());
        if self.entry(path)?.is_none() {
            let (last, removal) = self.follow(commit, path, None)?;
            // A bare file name may have come to mean another file, which then stands comparison.
            let mut namesakes = self
                .site
                .files()?
                .iter()
                .map(|(other, _)| other)
                .filter(|other| cited.spelled != *path && ends_with(other, &cited.spelled));
            place = match (self.site.entry(&last)?, namesakes.next(), namesakes.next()) {
                (Some(_), ..) => last,
                (None, Some(only), None) => only.clone(),
                _ => {
                    return Ok(vec![Reason::PathGone {
                        path: path.clone(),
                        removal,
                    }]);
                }
            };
            if cited.spelled == *path || !ends_with(&place, &cited.spelled) {
                reasons.push(Reason::Moved {
                    cited: cited.spelled.clone(),
                    to: place.clone(),
                });
            }
        }
        match (cited.held, self.entry(&place)?) {
            (Held::File(then), Some(now))
                if now.oid != then && now.mode.is_file() && !crate::code::is_lock_file(path) =>
            {
                let [all, naming] = self.loss(then, now.oid, names)?;
                reasons.push(
                    if all.gone >= FEWEST_LINES && all.percent() >= REWRITTEN_PERCENT {
                        Reason::Rewritten {
                            path: place,
                            percent: all.percent(),
                        }
                    } else if naming.gone >= FEWEST_NAMING_LINES
                        && naming.percent() >= REWRITTEN_PERCENT
                        && all.percent() >= REWORKED_PERCENT
                    {
                        Reason::Reworked {
                            path: place,
                            gone: naming.gone,
                            of: naming.of,
                        }
                    } else {
                        Reason::Changed { path: place }
                    },
                );
            }
            (Held::File(then) | Held::Directory(Some(then)), Some(now)) if now.oid != then => {
                reasons.push(Reason::Changed { path: place });
            }
            _ => {}
        }
        Ok(reasons)
    }

    pub fn entry(&mut self, path: &str) -> Result<Option<Entry>, Unreadable> {
        if let Some(&known) = self.memo.entries.get(path) {
            return Ok(known);
        }
        self.site
            .entry(path)
            .inspect(|&entry| _ = self.memo.entries.insert(path.into(), entry))
    }

    /// A glob that matches nothing now may have moved with the directory that it starts in.
    fn fate_of_unmatched(&mut self, pattern: &str, commit: Oid) -> Result<Reason, Unreadable> {
        let fixed = &pattern[..pattern.find(WILDCARDS).unwrap_or(0)];
        let mut removal = None;
        if let Some((directory, _)) = fixed.rsplit_once('/')
            && self.site.entry(directory)?.is_none()
        {
            let (last, removed) = self.follow(commit, directory, None)?;
            let to = format!("{last}{}", &pattern[directory.len()..]);
            if self.matching(self.site.tree, &to)?.is_some() {
                return Ok(Reason::Moved {
                    cited: pattern.into(),
                    to,
                });
            }
            removal = removed;
        }
        Ok(Reason::PathGone {
            path: pattern.into(),
            removal,
        })
    }

    /// See [`code::loss`]. Nothing is lost from or to a binary file.
    pub fn loss(&mut self, old: Oid, new: Oid, names: &[&str]) -> Result<[Loss; 2], Unreadable> {
        let memo_key = key((old, new, names));
        if let Some(&loss) = self.memo.lost.get(&memo_key) {
            return Ok(loss);
        }
        let texts = self.site.text(old)?.zip(self.site.text(new)?);
        let loss = texts
            .map(|(old, new)| code::loss(&old, &new, names))
            .unwrap_or_default();
        self.memo.lost.insert(memo_key, loss);
        Ok(loss)
    }
}
