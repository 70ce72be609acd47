//! Keeps the staged block in step with the staged facts.

use super::map::{self, MapReport};
use crate::error::Result;
use crate::git::{Entry, Mode, Objects};
use crate::store::disk::Lock;
use crate::store::{Snapshot, Workspace};
use crate::{fact, limits, text};

/// Which copies of a map file may be changed.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Reach {
    IndexAndWorkTree,
    /// The pre-commit framework restores a stash afterwards, and loses it if the index has changed.
    WorkTreeOnly,
    /// lefthook puts unstaged lines back by their numbers, so into the block if that has grown.
    IndexOnly,
}

#[derive(Default)]
pub struct Synced {
    pub map: MapReport,
    /// The block that was staged came from changes to facts that are not.
    pub showed_unstaged: bool,
}

/// Splices the block that the facts in `staged` give into each staged map file and, separately, into
/// its working file, so that unstaged prose stays unstaged.
pub fn sync_map(
    workspace: &Workspace,
    objects: &Objects,
    staged: &Snapshot,
    reach: impl Fn(&str) -> Reach,
) -> Result<Synced> {
    let repo = &workspace.repo;
    let (block, has_facts) = staged.block()?;
    let mut targets = staged.map_targets()?;
    // A folder named memory/ without facts may be somebody's source code.
    targets.retain(|target| {
        target
            .content
            .as_ref()
            .is_some_and(|file| has_facts || crate::map::locate(file) != Ok(None))
    });
    let mut updates = map::updates(targets, &block, "")?;
    let mut synced = Synced::default();
    if updates.is_empty() {
        return Ok(synced);
    }
    let lock = Lock::take(repo)?;
    let working_block = workspace
        .store()?
        .render(workspace.settings.map)
        .layout
        .to_string();
    let holds_working_block = |path: &str, file: &str| matches!(map::block_of(path, file), Ok(Some(inner)) if text::clean(inner) == working_block);
    map::forgive_committed(workspace, &mut updates);
    for update in updates {
        let (reach, mut typed) = (reach(&update.path), update.typed);
        typed.retain(|line| !working_block.lines().any(|generated| generated == line));
        synced.showed_unstaged |= holds_working_block(&update.path, &update.old);
        if reach != Reach::WorkTreeOnly {
            let mode = objects
                .lookup(staged.tree, &update.path)?
                .map_or(Mode::File, |entry| entry.mode);
            repo.stage_content(&update.path, mode, &update.new)?;
        }
        // A working block that also shows unstaged facts is right as it is. One that can't be read
        // is no reason to commit a wrong one.
        let is_due = |file: &String| match reach {
            Reach::IndexAndWorkTree => {
                !holds_working_block(&update.path, file) && crate::map::locate(file).is_ok()
            }
            Reach::WorkTreeOnly => true,
            Reach::IndexOnly => false,
        };
        if let Some(working) = workspace
            .read(&update.path, limits::MAP_FILE)
            .ok()
            .flatten()
            .filter(is_due)
        {
            let target = crate::map::Target {
                path: update.path.clone(),
                content: Some(working),
            };
            let mut changes = map::updates(vec![target], &block, &working_block)?;
            map::forgive_committed(workspace, &mut changes);
            for change in changes {
                lock.write(&workspace.locate(&change.path)?, &change.new)?;
                typed.extend(
                    change
                        .typed
                        .into_iter()
                        .filter(|line| !typed.contains(line))
                        .collect::<Vec<_>>(),
                );
            }
        }
        synced
            .map
            .typed
            .extend(typed.into_iter().map(|line| (update.path.clone(), line)));
        synced.map.written.push(update.path);
    }
    Ok(synced)
}

/// Gives each staged map file the block that it has in `committed`.
pub fn copy_blocks(workspace: &Workspace, objects: &Objects, committed: &Snapshot) -> Result<()> {
    for target in committed.map_targets()? {
        let Some(file) = &target.content else {
            continue;
        };
        let Some(block) = map::block_of(&target.path, file)? else {
            continue;
        };
        let entries = workspace.repo.index_entries(&[&target.path])?;
        let Some(staged) = entries.iter().find(|staged| staged.stage == 0) else {
            let mode = objects
                .lookup(committed.tree, &target.path)?
                .map_or(Mode::File, |entry| entry.mode);
            if entries.is_empty() && workspace.repo.root.join(&target.path).exists() {
                workspace.repo.stage_content(&target.path, mode, file)?;
            }
            continue;
        };
        stage_block(
            workspace,
            objects,
            &target.path,
            staged.entry,
            &text::clean(block),
        )?;
    }
    Ok(())
}

/// Stages the map file at `path`, whose staged version is `entry`, with `block` in it. One that is not text is left alone.
pub fn stage_block(
    workspace: &Workspace,
    objects: &Objects,
    path: &str,
    entry: Entry,
    block: &str,
) -> Result<()> {
    let Ok(file) = objects.text(entry.oid, limits::MAP_FILE)? else {
        return Ok(());
    };
    for update in map::updates(
        vec![crate::map::Target {
            path: path.into(),
            content: Some(file),
        }],
        block,
        "",
    )? {
        workspace
            .repo
            .stage_content(path, entry.mode, &update.new)?;
    }
    Ok(())
}

/// Why a fact file must not be committed.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Hazard {
    pub path: String,
    pub line: usize,
    pub what: String,
}

/// The conflict markers or the credential in a file of the store.
pub fn hazard(path: &str, content: &str) -> Option<Hazard> {
    let conflicted =
        text::conflict_line(content).filter(|_| fact::Fact::parse(content, "unnamed").is_err());
    let (line, what) = match conflicted {
        Some(line) => (line, "conflict markers".into()),
        None => fact::find_credential(content).map(|(name, at)| {
            (
                text::line_at(content, at),
                format!("what looks like a credential ({name})"),
            )
        })?,
    };
    Some(Hazard {
        path: path.into(),
        line,
        what,
    })
}

/// The hazards in the fact files that `staged` changes.
pub fn hazards(workspace: &Workspace, objects: &Objects, staged: &Snapshot) -> Result<Vec<Hazard>> {
    let before = workspace
        .repo
        .head
        .map(|head| objects.subtree(objects.tree_of(head)?, &staged.settings.dir))
        .transpose()?
        .flatten();
    let mut found = Vec::new();
    for change in objects.diff(before, staged.store_tree()?, crate::harvest::LEDGER)? {
        let is_fact = !change.path.contains('/') && crate::store::is_fact_name(&change.path);
        if let Some(entry) = change
            .new
            .filter(|entry| is_fact && entry.mode.is_file())
            .filter(|entry| {
                objects
                    .size(entry.oid)
                    .is_ok_and(|size| size <= limits::MAP_FILE.bytes)
            })
        {
            found.extend(hazard(
                &staged.settings.in_store(&change.path),
                &String::from_utf8_lossy(&objects.blob(entry.oid)?),
            ));
        }
    }
    Ok(found)
}
