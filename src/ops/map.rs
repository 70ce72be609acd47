//! Brings the block in the map files up to date.

use serde::Serialize;

use crate::error::{Error, Result};
use crate::fact::Kind;
use crate::map::{self, Layout, MarkerError, Target};
use crate::store::disk::Lock;
use crate::store::{Broken, Snapshot, Store, Workspace};
use crate::text;

/// One file whose block is not what the facts give.
#[derive(Clone, Debug)]
pub struct FileUpdate {
    pub path: String,
    pub old: String,
    pub new: String,
    /// Lines of the old block that someone typed.
    pub typed: Vec<String>,
}

#[derive(Clone, Debug, Default)]
pub struct MapPlan {
    pub updates: Vec<FileUpdate>,
    pub left_out: Vec<(Kind, usize)>,
}

#[derive(Clone, Debug, Default, Serialize)]
pub struct MapReport {
    pub written: Vec<String>,
    /// Typed lines that were replaced, with their file.
    pub typed: Vec<(String, String)>,
}

impl MapPlan {
    /// What the working files need. `before` is the block as it was before a change to the facts.
    pub fn for_work_tree(
        workspace: &Workspace,
        store: &Store,
        before: Option<&Layout>,
    ) -> Result<Self> {
        let rendered = store.render(workspace.settings.map);
        let before = before.map(Layout::to_string).unwrap_or_default();
        let mut updates = updates(
            workspace.map_targets()?,
            &rendered.layout.to_string(),
            &before,
        )?;
        forgive_committed(workspace, &mut updates);
        Ok(Self {
            updates,
            left_out: rendered.left_out,
        })
    }

    pub fn apply(self, workspace: &Workspace, lock: &Lock) -> Result<MapReport> {
        let mut report = MapReport::default();
        lock.sweep(&workspace.repo.root.join("_"));
        for update in self.updates {
            lock.write(&workspace.locate(&update.path)?, &update.new)?;
            report.typed.extend(
                update
                    .typed
                    .into_iter()
                    .map(|line| (update.path.clone(), line)),
            );
            report.written.push(update.path);
        }
        Ok(report)
    }
}

/// The `targets` that don't hold `block` yet. `before` is another block that is known to be generated.
pub fn updates(targets: Vec<Target>, block: &str, before: &str) -> Result<Vec<FileUpdate>> {
    let mut updates = Vec::new();
    for Target { path, content } in targets {
        let old = content.unwrap_or_default();
        let inner = block_of(&path, &old)?.map(text::clean);
        if inner.as_deref() == Some(block) {
            continue;
        }
        let typed = map::unexplained_lines(&inner.unwrap_or_default(), &[block, before])
            .into_iter()
            .map(String::from)
            .collect();
        let new = map::splice(&old, block).map_err(|fault| damaged(&path, &fault))?;
        updates.push(FileUpdate {
            path,
            old,
            new,
            typed,
        });
    }
    Ok(updates)
}

/// The text between the markers of the file at `path`.
pub fn block_of<'a>(path: &str, file: &'a str) -> Result<Option<&'a str>> {
    Ok(map::locate(file)
        .map_err(|fault| damaged(path, &fault))?
        .map(|block| &file[block.inner]))
}

/// Entries that HEAD's facts give were generated too, before a fact file was edited by hand.
pub fn forgive_committed(workspace: &Workspace, updates: &mut [FileUpdate]) {
    let repo = &workspace.repo;
    let committed = || {
        let objects = repo.objects().ok()?;
        let snapshot = Snapshot::of_commit(repo, &objects, repo.head?).ok()?;
        let store = snapshot.store().ok()?;
        let every_entry = map::Options {
            bytes: usize::MAX / 2,
            ..snapshot.settings.map
        };
        Some(
            [snapshot.settings.map, every_entry]
                .map(|options| store.render(options).layout.to_string())
                .concat(),
        )
    };
    if updates.iter().any(|update| !update.typed.is_empty())
        && let Some(generated) = committed()
    {
        let generated: rustc_hash::FxHashSet<&str> = generated.lines().collect();
        updates.iter_mut().for_each(|update| {
            update
                .typed
                .retain(|line| !generated.contains(line.as_str()))
        });
    }
}

fn damaged(path: &str, fault: &MarkerError) -> Error {
    let error = Error::failed(format!("{path}:{}: {}.", fault.line, fault.cause));
    if fault.cause.contains("fence") {
        return error.hint("Close it, then run `git memory map`.");
    }
    error.hint(
        "Leave one begin marker and one end marker around the generated lines, or neither, then run `git memory map`.",
    )
}

pub struct Refreshed {
    pub report: MapReport,
    pub left_out: Vec<(Kind, usize)>,
    pub broken: Vec<Broken>,
}

/// Rewrites the map files.
pub fn refresh(workspace: &Workspace) -> Result<Refreshed> {
    let lock = Lock::take(&workspace.repo)?;
    let store = workspace.store()?;
    let plan = MapPlan::for_work_tree(workspace, &store, None)?;
    Ok(Refreshed {
        left_out: plan.left_out.clone(),
        report: plan.apply(workspace, &lock)?,
        broken: store.broken.clone(),
    })
}
