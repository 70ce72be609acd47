//! Brings the block in the working map files up to date.

use super::markers::{locate, splice};
use super::sources::{render_store, work_tree_targets};
use super::targets::Target;
use super::typed::Typed;
use crate::error::Result;
use crate::fact::Kind;
use crate::store::disk::Lock;
use crate::store::writer::Writer;
use crate::store::{Broken, Snapshot, Store, Workspace};
use crate::{text, trace};

/// One file whose block is not what the facts give.
#[derive(Clone, Debug)]
pub struct FileUpdate {
    pub path: String,
    pub old: String,
    pub new: String,
    pub typed: Typed,
}

#[derive(Clone, Debug, Default)]
pub struct MapPlan {
    pub updates: Vec<FileUpdate>,
    pub left_out: Vec<(Kind, usize)>,
}

#[derive(Clone, Debug, Default)]
pub struct MapReport {
    pub written: Vec<String>,
    /// The typed lines that were replaced, by file.
    pub typed: Vec<(String, Typed)>,
}

impl MapReport {
    pub fn note(&mut self, path: String, typed: Typed) {
        match self.typed.iter_mut().find(|(known, _)| *known == path) {
            Some((_, known)) => known.join(typed),
            None => {
                self.typed.push((path.clone(), typed));
                self.written.push(path);
            }
        }
    }
}

impl MapPlan {
    /// What the working files need.
    pub fn for_work_tree(workspace: &Workspace, store: &Store) -> Result<Self> {
        let rendered = render_store(store, workspace.settings.map);
        let mut updates = updates(work_tree_targets(workspace)?, &rendered.layout.to_string())?;
        for update in &mut updates {
            update.typed.explain(store.facts());
        }
        Ok(Self {
            updates,
            left_out: rendered.left_out,
        })
    }

    pub fn apply(self, workspace: &Workspace, lock: &Lock) -> Result<MapReport> {
        let mut report = MapReport::default();
        lock.sweep(&workspace.root.join("_"));
        for mut update in self.updates {
            explain_by_head(workspace, &mut update.typed);
            lock.write(&workspace.locate(&update.path)?, &update.new)?;
            report.note(update.path, update.typed);
        }
        Ok(report)
    }
}

/// Writes a set of changes to the facts, and the block that follows from them.
pub fn commit(writer: Writer) -> Result<MapReport> {
    let workspace = writer.workspace();
    if !writer.changes_shared() {
        writer.write()?;
        return Ok(MapReport::default());
    }
    let mut plan = MapPlan::for_work_tree(workspace, writer.store())?;
    for update in &mut plan.updates {
        update.typed.explain(writer.replaced());
    }
    let lock = writer.write()?;
    // Running `append` again, as the usual hint says, would repeat the paragraph.
    plan.apply(workspace, &lock).map_err(|error| {
        error.hint("The facts are saved. Mend the cause, then run `git memory map`.")
    })
}

/// The `targets` that don't hold `block` yet.
pub fn updates(targets: Vec<Target>, block: &str) -> Result<Vec<FileUpdate>> {
    let mut updates = Vec::new();
    for Target { path, content } in targets {
        let old = content.unwrap_or_default();
        let inner = block_of(&path, &old)?.map(text::clean);
        if inner.as_deref() == Some(block) {
            continue;
        }
        let typed = Typed::between(inner.as_deref().unwrap_or(""), block);
        let new = splice(&old, block).map_err(|fault| fault.in_file(&path))?;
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
    Ok(locate(file)
        .map_err(|fault| fault.in_file(path))?
        .map(|block| &file[block.inner]))
}

/// Entries that HEAD's facts give were generated too, before a fact file was edited by hand.
pub fn explain_by_head(workspace: &Workspace, typed: &mut Typed) {
    let repo = &workspace.repo;
    let Some(head) = repo.head else { return };
    if typed.lines().is_empty() {
        return;
    }
    let committed = || Snapshot::of_commit(repo, &repo.objects()?, head)?.store();
    match committed() {
        Ok(store) => typed.explain(store.facts()),
        Err(error) => trace::fallback(format_args!(
            "HEAD's facts can't be read, so their lines count as typed: {error}"
        )),
    }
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
    let plan = MapPlan::for_work_tree(workspace, &store)?;
    Ok(Refreshed {
        left_out: plan.left_out.clone(),
        report: plan.apply(workspace, &lock)?,
        broken: store.broken.clone(),
    })
}
