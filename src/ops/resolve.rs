//! `resolve`: finish the part of a merge that no driver could.

use std::collections::{BTreeMap, BTreeSet};

use super::map::{self, MapReport};
use super::merge::{self as ops, Integration};
use super::staged::{self, Reach};
use crate::error::Result;
use crate::git::{Mode, Objects};
use crate::merge::{self, Fate, Files, Markers, Sides};
use crate::store::disk::Lock;
use crate::store::{Snapshot, Workspace, is_fact_name};
use crate::text::{self, Eol};
use crate::{limits, map as block};

/// Why a file needs a person.
#[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Left {
    /// It holds conflict markers.
    Conflict,
    /// One side removed the fact and the other changed it.
    Disputed,
}

#[derive(Clone, Debug, Default)]
pub struct Resolution {
    pub resolved: Vec<String>,
    pub left: Vec<(String, Left)>,
    pub map: MapReport,
}

/// The texts in the index for each path that is in conflict.
type Stages = BTreeMap<String, Sides<Option<String>>>;

struct Resolver<'a> {
    workspace: &'a Workspace,
    objects: &'a Objects,
    lock: Lock,
    markers: Markers,
    stages: Stages,
    result: Resolution,
}

pub fn resolve(workspace: &Workspace) -> Result<Resolution> {
    let repo = &workspace.repo;
    let objects = repo.objects()?;
    let markers = ops::markers(Some(repo), Markers::default().size, Sides { base: None, ours: None, theirs: None });
    let targets: Vec<String> = workspace.map_targets()?.into_iter().map(|target| target.path).collect();
    let lock = Lock::take(repo)?;
    let stages = stages(workspace, &objects, &targets)?;
    let mut resolver = Resolver { workspace, objects: &objects, lock, markers, stages, result: Resolution::default() };
    resolver.facts()?;
    let content = workspace.store()?.render(workspace.settings.map).layout.to_string();
    for path in &targets {
        resolver.map_file(path, &content)?;
    }
    let Resolver { mut result, lock, .. } = resolver;
    repo.stage_files(&result.resolved)?;
    drop(lock);

    // The index is no tree while any conflict is left. Then the next `resolve` or pre-commit stages the block.
    if let Ok(tree) = repo.index_tree() {
        let synced =
            staged::sync_map(workspace, &objects, &Snapshot::of_tree(repo, &objects, tree)?, Reach::IndexAndWorkTree)?;
        result.map.typed.extend(synced.typed);
        result.map.written.extend(synced.written);
    } else {
        for path in targets.iter().filter(|path| !result.left.iter().any(|(left, _)| left == *path)) {
            stage_block(workspace, &objects, path, &content)?;
        }
    }
    result.map.written.sort();
    result.map.written.dedup();
    Ok(result)
}

fn stage_block(workspace: &Workspace, objects: &Objects, path: &str, content: &str) -> Result<()> {
    for staged in workspace.repo.index_entries(&[path])?.iter().filter(|staged| staged.stage == 0) {
        let file = limits::MAP_FILE.text(objects.blob(staged.entry.oid)?).ok();
        for update in map::updates(
            Vec::from_iter(file.map(|file| block::Target { path: path.into(), content: Some(file) })),
            content,
            "",
        )? {
            workspace.repo.stage_content(path, staged.entry.mode, &update.new)?;
        }
    }
    Ok(())
}

fn stages(workspace: &Workspace, objects: &Objects, targets: &[String]) -> Result<Stages> {
    let paths: Vec<&str> = targets.iter().chain([&workspace.settings.dir]).map(String::as_str).collect();
    let mut stages = Stages::new();
    for staged in workspace
        .repo
        .index_entries(&paths)?
        .into_iter()
        .filter(|staged| staged.stage > 0 && staged.entry.mode.is_file())
    {
        let sides = stages.entry(staged.path).or_insert(Sides { base: None, ours: None, theirs: None });
        let side = [&mut sides.base, &mut sides.ours, &mut sides.theirs].into_iter().nth(usize::from(staged.stage) - 1);
        if let Some(side) = side {
            *side = limits::MAP_FILE.text(objects.blob(staged.entry.oid)?).ok();
        }
    }
    Ok(stages)
}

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
        if let Some((head, incoming)) = repo.head.zip(repo.incoming(self.objects)) {
            let merged = Integration::new(repo, self.objects, head, incoming).merge(&self.markers)?;
            return Ok((merged.sides, merged.fates));
        }
        // A version of another fact goes back under that fact's name.
        let mut sides = Sides { base: Files::new(), ours: Files::new(), theirs: Files::new() };
        for (name, stages) in self.stages.iter().filter_map(|(path, stages)| Some((self.name_of(path)?, stages))) {
            let ids = stages
                .as_ref()
                .map(|file| crate::fact::Fact::parse(file.as_ref()?, "unnamed").ok()?.map(|fact| fact.id));
            let is_mixed = ids.as_ref().in_git_order().into_iter().flatten().collect::<BTreeSet<_>>().len() > 1;
            let each = [
                (&mut sides.base, &stages.base, ids.base),
                (&mut sides.ours, &stages.ours, ids.ours),
                (&mut sides.theirs, &stages.theirs, ids.theirs),
            ];
            for (files, file, id) in each {
                files.extend(
                    file.clone()
                        .map(|file| (id.filter(|_| is_mixed).map_or(name.into(), |id| format!("{id}.md")), file)),
                );
            }
        }
        let fates =
            merge::merge_store(sides.as_ref(), &|one, other| ops::later(repo, self.objects, one, other), &self.markers);
        Ok((sides, fates))
    }

    fn facts(&mut self) -> Result<()> {
        let (sides, fates) = self.merged()?;
        let known: BTreeSet<&str> =
            sides.as_ref().in_git_order().into_iter().flat_map(Files::values).flat_map(|file| file.lines()).collect();
        let absorbed = self.absorbed(&sides)?;
        for (name, fate) in &fates {
            let path = self.workspace.settings.in_store(name);
            let stages = self.stages.get(&path);
            let base = sides.base.get(name);
            // Git has moved this fact's versions to the path of another.
            let was_renamed =
                stages.is_none() && base.is_some() && self.stages.values().any(|other| other.base.as_ref() == base);
            if stages.is_none() && !was_renamed && !absorbed.contains(name) {
                continue;
            }
            let working = self.workspace.read(&path, limits::MAP_FILE)?;
            let has_markers = working.as_deref().and_then(text::conflict_line).is_some();
            let by_hand = stages.is_some_and(|stages| match &working {
                None => stages.ours.is_some() || stages.theirs.is_some(),
                Some(file) if has_markers => has_typed_lines(file, &known),
                Some(file) => stages
                    .ours
                    .as_ref()
                    .xor(stages.theirs.as_ref())
                    .is_none_or(|left_by_git| text::clean(left_by_git) != text::clean(file)),
            });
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
                        files.get(name).map(|file| self.workspace.repo.write_blob(file, Mode::File)).transpose()
                    };
                    self.workspace
                        .repo
                        .stage_conflict(&path, [entry(&sides.base)?, entry(&sides.ours)?, entry(&sides.theirs)?])?;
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
        let unknown =
            self.stages.keys().filter(|path| self.name_of(path).is_some_and(|name| !fates.contains_key(name)));
        self.result.left.extend(unknown.map(|path| (path.clone(), Left::Conflict)).collect::<Vec<_>>());
        Ok(())
    }

    /// Without the driver, git can cleanly merge a change to a removed fact into an unrelated new one.
    /// Returns both names of each such pair.
    fn absorbed(&self, sides: &Sides<Files>) -> Result<BTreeSet<String>> {
        let mut names = BTreeSet::new();
        for Sides { base, ours, theirs } in [sides.as_ref(), sides.as_ref().swapped()] {
            let removed = base.iter().filter(|(name, _)| !ours.contains_key(*name));
            let contested: Vec<_> = removed
                .filter_map(|(name, old)| Some((name, old, theirs.get(name).filter(|changed| *changed != old)?)))
                .collect();
            for (name, new) in ours.iter().filter(|(name, _)| !contested.is_empty() && !base.contains_key(*name)) {
                let working =
                    self.workspace.read(&self.workspace.settings.in_store(name), limits::MAP_FILE)?.unwrap_or_default();
                for (old_name, old, changed) in contested.iter().filter(|_| text::clean(&working) != text::clean(new)) {
                    let mixed = ops::merge_text(Sides { base: old, ours: new, theirs: changed }, &self.markers)?;
                    if text::clean(&mixed.text) == text::clean(&working) {
                        names.extend([name.clone(), (*old_name).clone()]);
                    }
                }
            }
        }
        Ok(names)
    }

    fn map_file(&mut self, path: &str, content: &str) -> Result<()> {
        let stages =
            self.stages.get(path).map(|stages| stages.as_ref().map(|file| file.as_deref().unwrap_or_default()));
        let Some(working) = self.workspace.read(path, limits::MAP_FILE)? else { return Ok(()) };
        let known: BTreeSet<&str> = stages.into_iter().flat_map(Sides::in_git_order).flat_map(str::lines).collect();

        // The working file comes first, since someone may have settled its prose already.
        let located = block::locate(&working).ok().flatten().filter(|found| {
            !merge::is_in_conflict(&working[..found.outer.start]) && !merge::is_in_conflict(&working[..found.inner.end])
        });
        let merged = match stages.filter(|_| {
            located.is_none() && text::conflict_line(&working).is_some() && !has_typed_lines(&working, &known)
        }) {
            Some(files) => merge::merge_prose(files, content, |prose| ops::merge_text(prose, &self.markers))?
                .map(|merged| merged.text),
            None if located.is_none() && stages.is_some() => Some(working.clone()),
            None => block::splice(&working, content).ok(),
        };
        if let Some(merged) = merged.as_ref().filter(|merged| **merged != working) {
            let inner = located.map_or("", |found| &working[found.inner]);
            let generated = [content, &block::Layout::parse(&text::clean(inner)).to_string()].concat();
            let typed = block::unexplained_lines(inner, &[&generated])
                .into_iter()
                .filter(|line| !is_marker(line) && !line.contains(" id:"));
            self.result.map.typed.extend(typed.map(|line| (path.to_owned(), line.to_owned())).collect::<Vec<_>>());
            self.write(path, merged, Some(&working))?;
            self.result.map.written.push(path.into());
        }
        match stages {
            None => {}
            // A file that one side deleted has no markers, and is still in dispute.
            Some(files) if files.ours.is_empty() != files.theirs.is_empty() && !files.base.is_empty() => {
                self.result.left.push((path.into(), Left::Disputed))
            }
            Some(_) if merged.is_some_and(|merged| text::conflict_line(&merged).is_none()) => {
                self.result.resolved.push(path.into())
            }
            Some(_) => self.result.left.push((path.into(), Left::Conflict)),
        }
        Ok(())
    }

    /// Writes repository-form `content` with the line endings that git gave the `working` file.
    fn write(&self, path: &str, content: &str, working: Option<&str>) -> Result<()> {
        let converts = working.map(Eol::of) == Some(Eol::CrLf) && !content.contains('\r');
        self.lock.write(&self.workspace.locate(path)?, if converts { Eol::CrLf.apply(content) } else { content.into() })
    }
}

fn is_marker(line: &str) -> bool {
    ["<<<<<<<", "|||||||", "=======", ">>>>>>>"].iter().any(|marker| line.starts_with(marker))
}

/// Whether a conflicted file has lines that come from neither side, and so must not be overwritten.
fn has_typed_lines(file: &str, known: &BTreeSet<&str>) -> bool {
    file.lines().any(|line| !is_marker(line) && !known.contains(line) && !line.is_empty())
}
