//! `rm` and `restore`.

use super::{Changed, named};
use crate::error::{Error, IoContext, Result};
use crate::fact::FactId;
use crate::git::Walk;
use crate::store::writer::Writer;
use crate::store::{Record, Scope, Workspace, id_in, is_stored};
use crate::{block, limits, path};

/// Also returns the facts that are live again because their successor is gone.
pub fn remove(workspace: &Workspace, ids: &[impl AsRef<str>]) -> Result<(Changed, Vec<FactId>)> {
    let mut writer = Writer::begin(workspace)?;
    let (mut present, mut confirmed) = (Vec::new(), Vec::new());
    for id in ids.iter().map(AsRef::as_ref) {
        let removal = writer
            .find(id)
            .err()
            .and_then(|_| writer.store().find_removed(id));
        match removal.filter(|removal| removal.is_disputed() || !removal.returned.is_empty()) {
            Some(removal) => confirmed.push(removal.clone()),
            None => present.push(id),
        }
    }
    let mut before = named(&writer, &present)?;
    let retired = writer
        .store()
        .records
        .iter()
        .filter(|record| !record.superseded_by.is_empty());
    let mut uncovered: Vec<FactId> = retired.map(|record| record.fact.id.clone()).collect();
    for record in &before {
        writer.remove(&record.fact.id)?;
    }
    for removal in &confirmed {
        writer.confirm_removal(removal)?;
        let latest = removal.latest();
        before.extend(
            latest
                .fact
                .clone()
                .map(|fact| Record::new(fact, Scope::Shared, latest.path.clone())),
        );
    }
    uncovered.retain(|id| {
        writer
            .by_identity(&id.identity())
            .is_some_and(|record| record.superseded_by.is_empty())
    });
    Ok((finish(writer, before)?, uncovered))
}

/// Brings removed facts back: from `.removed`, or else from the last commit that had them.
pub fn restore(workspace: &Workspace, ids: &[impl AsRef<str>]) -> Result<Changed> {
    let mut writer = Writer::begin(workspace)?;
    let mut restored: Vec<Record> = Vec::new();
    for id in ids.iter().map(AsRef::as_ref) {
        if let Ok(record) = writer.find(id) {
            if restored.iter().any(|done| done.fact.id == record.fact.id) {
                continue;
            }
            return Err(Error::refused(format!(
                "The fact {} has not been removed.",
                record.fact.id.short()
            )));
        }
        restored.push(match writer.store().find_removed(id).cloned() {
            Some(removal) => writer.restore(&removal)?,
            None => {
                let (name, content) = last_committed(workspace, id)?;
                let is_there = FactId::parse(id_in(&name))
                    .is_some_and(|id| writer.by_identity(&id.identity()).is_some());
                if is_there
                    || workspace
                        .locate(&workspace.settings.in_store(&name))?
                        .exists()
                {
                    return Err(Error::refused(format!("{name} is in the store already.")));
                }
                writer.put_back(&name, &content)?
            }
        });
    }
    finish(writer, restored)
}

fn finish(writer: Writer, before: Vec<Record>) -> Result<Changed> {
    Ok(Changed {
        before,
        journal: writer.journal()?,
        map: block::commit(writer)?,
    })
}

/// The name and the last content of the one file in HEAD's history that `argument` means.
fn last_committed(workspace: &Workspace, argument: &str) -> Result<(String, String)> {
    let Workspace { repo, settings, .. } = workspace;
    let wanted = id_in(argument);
    let log = match repo.head {
        Some(head) if !wanted.is_empty() => {
            repo.changes_under(&Walk::of(head), &[&settings.dir])?
        }
        _ => Vec::new(),
    };
    let mut found = Vec::new();
    for change in log.iter().flat_map(|logged| &logged.changes) {
        if let Some(id) = FactId::parse(id_in(&change.path))
            && let Some(blob) = change.new.or(change.old.first().copied())
            && id.has_prefix(wanted)
            && is_stored(settings, &change.path)
        {
            found.push((id.identity(), path::file_name(&change.path), blob));
        }
    }
    let Some((identity, name, blob)) = found.first() else {
        return Err(
            Error::refused(format!("No removed fact has the id `{argument}`.")).hint(format!(
                "`git log --diff-filter=DR --name-status -- {}` lists them.",
                crate::text::shell_word(&settings.dir)
            )),
        );
    };
    if found.iter().any(|(other, ..)| other != identity) {
        return Err(Error::refused(format!(
            "The id `{argument}` is ambiguous among the removed facts."
        ))
        .hint("Give more of the id."));
    }
    let content = repo
        .objects()?
        .text(*blob, limits::FACT_FILE)?
        .on("read", name)?;
    Ok(((*name).into(), content))
}
