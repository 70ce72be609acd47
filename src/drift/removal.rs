//! Finds the commit that took a path or a name away, and where it went.

use serde::{Deserialize, Serialize};

use super::judge::Judge;
use super::memo::key;
use super::{Removal, code};
use crate::git::{Change, Oid, Unreadable, Walk};
use crate::path::is_within;
use crate::text;

const MOST_MOVES: usize = 10;
const MOST_RENAME_CANDIDATES: usize = 200;
const SHOWN_CHARS: usize = 110;

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Trace {
    removal: Removal,
    moved_to: Option<String>,
}

impl Judge<'_> {
    /// Follows the file at `path`, or `name` in it, from `commit` through its moves.
    /// Returns the last path that it had, and the change that took it from there if one did.
    pub fn follow(
        &mut self,
        commit: Oid,
        path: &str,
        name: Option<&str>,
    ) -> Result<(String, Option<Removal>), Unreadable> {
        let (mut from, mut path) = (commit, path.to_owned());
        for _ in 0..MOST_MOVES {
            let Some(Trace { removal, moved_to }) = self.trace(from, &path, name)? else {
                break;
            };
            let Some(moved_to) = moved_to else {
                return Ok((path, Some(removal)));
            };
            path = moved_to;
            match removal.commit {
                Some((commit, _)) if name.is_some() || self.site.entry(&path)?.is_none() => {
                    from = commit
                }
                _ => break,
            }
        }
        Ok((path, None))
    }

    fn trace(
        &mut self,
        from: Oid,
        path: &str,
        name: Option<&str>,
    ) -> Result<Option<Trace>, Unreadable> {
        let site = self.site;
        let tip_tree = site.objects.tree_of(site.tip)?;
        if tip_tree != site.tree && site.holds(site.tip, path, name)? {
            let changes = site
                .objects
                .diff(Some(tip_tree), Some(site.tree), &site.settings.dir)?;
            return self.explain(None, &changes, path, name).map(Some);
        }
        let memo_key = key((from, path, name));
        if let Some((_, trace)) = self.memo.traces.get(&memo_key) {
            return Ok(trace.clone());
        }
        let trace = match self.remover(from, path, name)? {
            Some(commit) => {
                let commit = site.objects.commit(commit)?;
                let changes = site.objects.changes_of(&commit, &site.settings.dir)?;
                Some(self.explain(
                    Some((commit.oid, text::clip(commit.subject(), 60))),
                    &changes,
                    path,
                    name,
                )?)
            }
            None => None,
        };
        self.memo
            .traces
            .insert(memo_key, (path.into(), trace.clone()));
        Ok(trace)
    }

    /// Searches the first-parent history by halves, since a log for each path would walk all of it.
    fn remover(
        &self,
        from: Oid,
        path: &str,
        name: Option<&str>,
    ) -> Result<Option<Oid>, Unreadable> {
        let site = self.site;
        let since = site.objects.commit(from)?.committed;
        let holds = |depth: usize| {
            site.mainline_at(depth)
                .map_or(Ok(false), |(commit, _)| site.holds(commit, path, name))
        };
        let is_floor = |depth: &usize| {
            site.mainline_at(*depth)
                .is_none_or(|(commit, time)| commit == from || time < since)
        };
        let (mut lacks, mut has) = (0, 1);
        loop {
            let floor = (lacks + 1..=has).find(is_floor);
            has = floor.unwrap_or(has);
            if holds(has)? {
                break;
            }
            if floor.is_some() {
                // It came and went on a side branch.
                return self.remover_in(&Walk::between(from, site.tip), path, name);
            }
            (lacks, has) = (has, has * 2);
        }
        while has - lacks > 1 {
            let middle = lacks.midpoint(has);
            if holds(middle)? {
                has = middle
            } else {
                lacks = middle
            }
        }
        let Some((commit, _)) = site.mainline_at(lacks) else {
            return Ok(None);
        };
        Ok(match site.objects.commit(commit)?.parents[..] {
            [first, _, ..] => self
                .remover_in(&Walk::between(first, commit), path, name)?
                .or(Some(commit)),
            _ => Some(commit),
        })
    }

    fn remover_in(
        &self,
        range: &Walk,
        path: &str,
        name: Option<&str>,
    ) -> Result<Option<Oid>, Unreadable> {
        let site = self.site;
        for commit in site
            .repo
            .commits_to(range, path)
            .map_err(|_| Unreadable::Absent(site.tip))?
        {
            let Some(&parent) = site.objects.commit(commit)?.parents.first() else {
                continue;
            };
            if !site.holds(commit, path, name)? && site.holds(parent, path, name)? {
                return Ok(Some(commit));
            }
        }
        Ok(None)
    }

    fn explain(
        &mut self,
        commit: Option<(Oid, String)>,
        changes: &[Change],
        path: &str,
        name: Option<&str>,
    ) -> Result<Trace, Unreadable> {
        let mut removal = Removal {
            commit,
            was: None,
            now: None,
        };
        let Some(name) = name else {
            return Ok(Trace {
                removal,
                moved_to: self.renamed(changes, path)?,
            });
        };
        let site = self.site;
        for change in changes
            .iter()
            .filter(|change| crate::code::is_code(&change.path, site.settings))
        {
            let content = change
                .new
                .filter(|entry| entry.mode.is_file())
                .map(|entry| site.text(entry.oid))
                .transpose()?
                .flatten();
            if content.is_some_and(|content| code::has_word(&content, name)) {
                return Ok(Trace {
                    removal,
                    moved_to: Some(change.path.clone()),
                });
            }
        }
        if let Some(change) = changes.iter().find(|change| change.path == path) {
            let [old, new] = [change.old, change.new].map(|entry| {
                entry
                    .map(|entry| site.text(entry.oid))
                    .transpose()
                    .map(Option::flatten)
            });
            (removal.was, removal.now) =
                was_and_now(&old?.unwrap_or_default(), &new?.unwrap_or_default(), name);
        }
        Ok(Trace {
            removal,
            moved_to: None,
        })
    }

    /// Where `changes` moved the file or directory at `path`.
    fn renamed(&mut self, changes: &[Change], path: &str) -> Result<Option<String>, Unreadable> {
        let mut added: Vec<(&str, Oid)> = changes
            .iter()
            .filter(|change| change.old.is_none())
            .filter_map(|change| Some((change.path.as_str(), change.new?.oid)))
            .collect();
        let removed: Vec<(&str, Oid)> = changes
            .iter()
            .filter(|change| is_within(&change.path, path))
            .filter_map(|change| Some((change.path.as_str(), change.old?.oid)))
            .collect();
        let Some(&(first, old)) = removed.first() else {
            return Ok(None);
        };
        if first != path {
            // A directory moved if most of its files arrived under one other.
            let mut places: Vec<&str> = added
                .iter()
                .filter_map(|(new, _)| new.strip_suffix(&first[path.len()..]))
                .collect();
            let arrived = |place: &str| {
                removed
                    .iter()
                    .filter(|(old, _)| {
                        added
                            .binary_search_by_key(
                                &format!("{place}{}", &old[path.len()..]).as_str(),
                                |(new, _)| new,
                            )
                            .is_ok()
                    })
                    .count()
            };
            places.sort_by_cached_key(|place| std::cmp::Reverse(arrived(place)));
            return Ok(places
                .first()
                .filter(|place| arrived(place) * 2 > removed.len())
                .map(|place| (*place).to_owned()));
        }
        added.sort_by_key(|&(new, blob)| {
            (
                blob != old,
                crate::path::file_name(new) != crate::path::file_name(path),
            )
        });
        let mut best: Option<(usize, &str)> = None;
        for (new, blob) in added.into_iter().take(MOST_RENAME_CANDIDATES) {
            if blob == old {
                return Ok(Some(new.into()));
            }
            // A file may grow as it moves, but one that merely swallowed this one is another file.
            let ([lost, _], [gained, _]) = (self.loss(old, blob, &[])?, self.loss(blob, old, &[])?);
            let is_alike =
                lost.of > 0 && gained.of > 0 && lost.percent() <= 50 && gained.percent() <= 70;
            if is_alike && best.is_none_or(|(least, _)| lost.percent() + gained.percent() < least) {
                best = Some((lost.percent() + gained.percent(), new));
            }
        }
        Ok(best.map(|(_, new)| new.into()))
    }
}

/// The first line of `old` that holds `name`, and the new line that is most like it.
fn was_and_now(old: &[u8], new: &[u8], name: &str) -> (Option<String>, Option<String>) {
    let (old, new) = (String::from_utf8_lossy(old), String::from_utf8_lossy(new));
    let shown = |line: &str| text::clip(&crate::fact::redact(line), SHOWN_CHARS);
    let holders = || {
        old.lines()
            .map(str::trim)
            .filter(|line| code::has_word(line.as_bytes(), name))
    };
    let is_comment = |line: &&str| {
        ["//", "/*", "*", "# ", "import ", "use "]
            .iter()
            .any(|start| line.starts_with(start))
    };
    let Some(was) = holders()
        .find(|line| !is_comment(line))
        .or_else(|| holders().next())
    else {
        return (None, None);
    };
    let before: rustc_hash::FxHashSet<&str> = old.lines().map(str::trim).collect();
    let arrived: Vec<&str> = new
        .lines()
        .map(str::trim)
        .filter(|line| !before.contains(line) && line.len() < 400)
        .collect();
    let likeness = |line: &&str| (strsim::sorensen_dice(was, line) * 100.0) as u8;
    let now = arrived
        .into_iter()
        .filter(|_| was.len() < 400)
        .rev()
        .max_by_key(likeness)
        .filter(|line| likeness(line) >= 45);
    (Some(shown(was)), now.map(shown))
}
