//! Gives the map files their block once the facts are settled, and leaves their prose to a person.

use std::collections::BTreeSet;

use super::{Left, Resolution, Resolver};
use crate::error::Result;
use crate::fact::{Fact, Kind};
use crate::git::Objects;
use crate::merge::{self, Sides, is_marker};
use crate::ops::map::MapReport;
use crate::ops::merge as ops;
use crate::ops::staged::{self, Reach};
use crate::store::{Snapshot, Store, Workspace};
use crate::{limits, map as block, text};

impl Resolver<'_> {
    pub(super) fn map_file(&mut self, path: &str, content: &str) -> Result<()> {
        let stages = self.stages.get(path).map(|stages| {
            stages
                .as_ref()
                .map(|file| file.as_deref().unwrap_or_default())
        });
        let Some(working) = self.workspace.read(path, limits::MAP_FILE)? else {
            return Ok(());
        };
        let known: BTreeSet<&str> = stages
            .into_iter()
            .flat_map(Sides::in_git_order)
            .flat_map(str::lines)
            .collect();

        // The working file comes first, since someone may have settled its prose already.
        let located = block::locate(&working).ok().flatten().filter(|found| {
            !merge::is_in_conflict(&working[..found.outer.start])
                && !merge::is_in_conflict(&working[..found.inner.end])
        });
        let is_gits = located.is_none()
            && text::conflict_line(&working).is_some()
            && !self.is_edited(path, &working, &known)?;
        let merged = match stages.filter(|_| is_gits) {
            Some(files) => merge::merge_prose(files, content, |prose| {
                ops::merge_text(prose, &self.markers)
            })?
            .map(|merged| merged.text),
            None if located.is_none() && stages.is_some() => Some(working.clone()),
            None => block::splice(&working, content).ok(),
        };
        if let Some(merged) = merged.as_ref().filter(|merged| **merged != working) {
            let inner = located.map_or("", |found| &working[found.inner]);
            let typed = block::unexplained_lines(inner, &[content])
                .into_iter()
                .filter(|line| !is_marker(line));
            self.result.map.typed.extend(
                typed
                    .map(|line| (path.to_owned(), line.to_owned()))
                    .collect::<Vec<_>>(),
            );
            self.write(path, merged, Some(&working))?;
            self.result.map.written.push(path.into());
        }
        match stages {
            None => {}
            // A file that one side deleted has no markers, and is still in dispute.
            Some(files)
                if files.ours.is_empty() != files.theirs.is_empty() && !files.base.is_empty() =>
            {
                self.result.left.push((path.into(), Left::Disputed))
            }
            Some(_) if merged.is_some_and(|merged| text::conflict_line(&merged).is_none()) => {
                self.result.resolved.push(path.into())
            }
            Some(_) => self.result.left.push((path.into(), Left::Conflict)),
        }
        Ok(())
    }
}

/// Stages the block in each of the `targets` that is not in conflict.
pub(super) fn stage(
    workspace: &Workspace,
    objects: &Objects,
    targets: &[String],
    content: &str,
    result: &mut Resolution,
) -> Result<()> {
    let repo = &workspace.repo;
    // The index is no tree while any conflict is left. Then the next `resolve` or pre-commit stages the block.
    if let Ok(tree) = repo.index_tree() {
        let synced = staged::sync_map(
            workspace,
            objects,
            &Snapshot::of_tree(repo, objects, tree)?,
            |_| Reach::IndexAndWorkTree,
        )?
        .map;
        result.map.typed.extend(synced.typed);
        result.map.written.extend(synced.written);
    } else {
        for path in targets
            .iter()
            .filter(|path| !result.left.iter().any(|(left, _)| left == *path))
        {
            for staged in repo
                .index_entries(&[path])?
                .iter()
                .filter(|staged| staged.stage == 0)
            {
                staged::stage_block(workspace, objects, path, staged.entry, content)?;
            }
        }
    }
    result.map.written.sort();
    result.map.written.dedup();
    Ok(())
}

/// Takes out of the typed lines those that a fact of the `store`, or one of its other `versions`, gives.
pub(super) fn forgive_generated(
    report: &mut MapReport,
    store: &Store,
    versions: &[String],
    options: block::Options,
) {
    let ids: BTreeSet<&str> = report
        .typed
        .iter()
        .filter_map(|(_, line)| Some(line.rsplit_once("id:")?.1.trim()))
        .collect();
    let others: Vec<Fact> = versions
        .iter()
        .filter_map(|file| Fact::parse(file, "unnamed").ok()?)
        .collect();
    let facts = store
        .records
        .iter()
        .map(|record| &record.fact)
        .chain(&others);
    let alone = |fact| {
        block::render(
            &[fact],
            block::Options {
                style: block::Style::Inline,
                ..options
            },
        )
        .layout
        .to_string()
    };
    // The lines of an overview don't end in its id.
    let generated: String = facts
        .filter(|fact| ids.contains(fact.id.short()) || fact.kind == Kind::Overview)
        .map(alone)
        .collect();
    let generated: BTreeSet<&str> = generated.lines().collect();
    report
        .typed
        .retain(|(_, line)| !generated.contains(line.trim_end()));
}
