//! Gives each fact that git could not merge, or merged with another, its due.

use std::collections::{BTreeMap, BTreeSet};

use super::{Left, Resolver};
use crate::error::Result;
use crate::git::{Incoming, Mode};
use crate::merge::integration::{self, Ancestry, Integration};
use crate::merge::{self, Fate, Files, Sides};
use crate::store::is_fact_name;
use crate::{conflict, limits, text};

impl Resolver<'_> {
    fn name_of<'p>(&self, path: &'p str) -> Option<&'p str> {
        path.strip_prefix(&self.workspace.settings.dir)?
            .strip_prefix('/')
            .filter(|name| !name.contains('/') && is_fact_name(name))
    }

    /// Each side's facts and what should become of them. A false rename can overwrite the index's
    /// stages, so they serve only where git has not recorded the commits.
    fn merged(&self) -> Result<(Sides<Files>, BTreeMap<String, Fate>)> {
        let repo = &self.workspace.repo;
        if let Some((head, incoming)) = repo.head.zip(repo.incoming(self.objects)?) {
            let merged =
                Integration::new(repo, self.objects, head, incoming)?.merge(&self.markers)?;
            let is_merge = matches!(incoming, Incoming::Merge(_)) && repo.is_mid_operation();
            if is_merge || self.stages_come_from(&merged.sides) {
                return Ok((merged.sides, merged.fates));
            }
        }
        // A version of another fact goes back under that fact's name.
        let mut sides = Sides {
            base: Files::new(),
            ours: Files::new(),
            theirs: Files::new(),
        };
        for (name, stages) in self
            .stages
            .iter()
            .filter_map(|(path, stages)| Some((self.name_of(path)?, stages)))
        {
            let ids = stages.as_ref().map(|file| {
                crate::fact::Fact::parse(file.as_ref()?, "unnamed")
                    .ok()?
                    .map(|fact| fact.id)
            });
            let is_mixed = ids
                .as_ref()
                .in_git_order()
                .into_iter()
                .flatten()
                .collect::<BTreeSet<_>>()
                .len()
                > 1;
            let each = [
                (&mut sides.base, &stages.base, ids.base),
                (&mut sides.ours, &stages.ours, ids.ours),
                (&mut sides.theirs, &stages.theirs, ids.theirs),
            ];
            for (files, file, id) in each {
                files.extend(file.clone().map(|file| {
                    (
                        id.filter(|_| is_mixed)
                            .map_or(name.into(), |id| format!("{id}.md")),
                        file,
                    )
                }));
            }
        }
        let fates = Ancestry::consult(Some((repo, self.objects)), |later| {
            merge::merge_store(sides.as_ref(), later, &self.markers)
        })?;
        Ok((sides, fates))
    }

    /// Whether the conflicts are between these `sides`. They are not if a stash was popped while a rebase had
    /// paused, or if `revert --no-commit` started from what another had staged.
    fn stages_come_from(&self, sides: &Sides<Files>) -> bool {
        self.stages
            .iter()
            .filter_map(|(path, stages)| Some((self.name_of(path)?, stages)))
            .all(|(name, stages)| {
                let fits = |stage: &Option<String>, side: &Files| stage.as_ref() == side.get(name);
                match sides.base.contains_key(name) {
                    // The source of a rename has neither side.
                    true => [(&stages.ours, &sides.ours), (&stages.theirs, &sides.theirs)]
                        .iter()
                        .all(|(stage, side)| stage.is_none() || fits(stage, side)),
                    // The target of one may have anything.
                    false => sides.ours.contains_key(name) || sides.theirs.contains_key(name),
                }
            })
    }

    /// Returns every version of the facts that were merged.
    pub(super) fn facts(&mut self) -> Result<Vec<String>> {
        let (sides, fates) = self.merged()?;
        let versions = || {
            sides
                .as_ref()
                .in_git_order()
                .into_iter()
                .flat_map(Files::values)
        };
        let known: BTreeSet<&str> = versions().flat_map(|file| file.lines()).collect();
        let absorbed = self.absorbed(&sides)?;
        for (name, fate) in &fates {
            let path = self.workspace.settings.in_store(name);
            let stages = self.stages.get(&path);
            let base = sides.base.get(name);
            // Git has moved this fact's versions to the path of another.
            let was_renamed = stages.is_none()
                && base.is_some()
                && self
                    .stages
                    .values()
                    .any(|other| other.base.as_ref() == base);
            if stages.is_none() && !was_renamed && !absorbed.contains(name) {
                continue;
            }
            let working = self.workspace.read(&path, limits::MAP_FILE)?;
            let has_markers = working.as_deref().and_then(conflict::first_line).is_some();
            let by_hand = match (stages, &working) {
                (Some(stages), None) => stages.ours.is_some() || stages.theirs.is_some(),
                (Some(stages), Some(file)) => {
                    let only_side = stages.ours.as_ref().xor(stages.theirs.as_ref());
                    only_side.is_none_or(|side| text::clean(side) != text::clean(file))
                        && self.is_edited(&path, file, &known)?
                }
                // Git left no file under the old name of a renamed fact, so a person has put it back.
                (None, Some(_)) => base.is_some(),
                (None, None) => false,
            };
            match fate {
                _ if by_hand && has_markers => self.result.left.push((path, Left::Conflict)),
                _ if by_hand => self.result.resolved.push(path),
                Fate::Conflict(None) => self.result.left.push((path, Left::Conflict)),
                Fate::Conflict(Some(marked)) => {
                    self.write(&path, marked, working.as_deref())?;
                    self.result.left.push((path, Left::Conflict));
                }
                Fate::Disputed(content) => {
                    self.write(&path, content, working.as_deref())?;
                    let entry = |files: &Files| {
                        files
                            .get(name)
                            .map(|file| self.workspace.repo.write_blob(file, Mode::File))
                            .transpose()
                    };
                    self.workspace.repo.stage_conflict(
                        &path,
                        [
                            entry(&sides.base)?,
                            entry(&sides.ours)?,
                            entry(&sides.theirs)?,
                        ],
                    )?;
                    self.result.left.push((path, Left::Disputed));
                }
                Fate::Kept(content) => {
                    self.write(&path, content, working.as_deref())?;
                    self.result.resolved.push(path);
                }
                Fate::Removed => {
                    self.lock.remove(&self.workspace.locate(&path)?)?;
                    self.result.resolved.push(path);
                }
            }
        }
        let unknown = self.stages.keys().filter(|path| {
            self.name_of(path)
                .is_some_and(|name| !fates.contains_key(name))
        });
        self.result.left.extend(
            unknown
                .map(|path| (path.clone(), Left::Conflict))
                .collect::<Vec<_>>(),
        );
        let merged = fates.into_values().filter_map(|fate| {
            if let Fate::Kept(file) = fate {
                Some(file)
            } else {
                None
            }
        });
        Ok(versions().cloned().chain(merged).collect())
    }

    /// Without the driver, git can cleanly merge a change to a removed fact into an unrelated new one.
    /// Returns both names of each such pair.
    fn absorbed(&self, sides: &Sides<Files>) -> Result<BTreeSet<String>> {
        let mut names = BTreeSet::new();
        for Sides { base, ours, theirs } in [sides.as_ref(), sides.as_ref().swapped()] {
            let removed = base.iter().filter(|(name, _)| !ours.contains_key(*name));
            let contested: Vec<_> = removed
                .filter_map(|(name, old)| {
                    Some((
                        name,
                        old,
                        theirs.get(name).filter(|changed| *changed != old)?,
                    ))
                })
                .collect();
            for (name, new) in ours
                .iter()
                .filter(|(name, _)| !contested.is_empty() && !base.contains_key(*name))
            {
                let working = self
                    .workspace
                    .read(&self.workspace.settings.in_store(name), limits::MAP_FILE)?
                    .unwrap_or_default();
                for (old_name, old, changed) in contested
                    .iter()
                    .filter(|_| text::clean(&working) != text::clean(new))
                {
                    let mixed = integration::merge_text(
                        Sides {
                            base: old,
                            ours: new,
                            theirs: changed,
                        },
                        &self.markers,
                    )?;
                    if text::clean(&mixed.text) == text::clean(&working) {
                        names.extend([name.clone(), (*old_name).clone()]);
                    }
                }
            }
        }
        Ok(names)
    }
}
