//! `harvest --amend`: put the facts that HEAD declares into HEAD itself.

use super::harvest::{self as ops, Harvest, Refused};
use super::writer::{Writer, ensure_not_source};
use super::{map, staged};
use crate::error::{Error, Result};
use crate::fact::screen::Wording;
use crate::fact::{FactId, Key};
use crate::git::{Commit, Entry, Mode, Objects};
use crate::store::{Record, Snapshot, Workspace};
use crate::{harvest, limits, text};

/// The identities that `commit` entered in the ledger.
pub fn entered_by(
    workspace: &Workspace,
    objects: &Objects,
    commit: &Commit,
) -> Result<Vec<String>> {
    let ledger = |tree| objects.subtree(tree, &workspace.settings.in_store(harvest::LEDGER));
    let Some(own) = ledger(commit.tree)? else {
        return Ok(Vec::new());
    };
    let parents = commit
        .parents
        .iter()
        .map(|&parent| ledger(objects.tree_of(parent)?))
        .collect::<Result<Vec<_>, _>>()?;
    let added = objects
        .diff(parents.first().copied().flatten(), Some(own), "")?
        .into_iter()
        .filter(|change| change.old.is_none());
    let is_inherited = |name: &String| {
        parents
            .iter()
            .flatten()
            .any(|&other| matches!(objects.lookup(other, name), Ok(Some(_))))
    };
    Ok(added
        .map(|change| change.path)
        .filter(|name| !is_inherited(name))
        .collect())
}

pub fn amend(workspace: &Workspace, dry_run: bool) -> Result<Harvest> {
    let Workspace { repo, settings, .. } = workspace;
    let instead = "Run `git memory harvest` and commit its facts separately.";
    let head = repo
        .head
        .ok_or_else(|| Error::refused("There is no commit to amend."))?;
    if repo.is_mid_operation() {
        return Err(
            Error::refused("A rebase, a merge or a series of picks is under way.")
                .hint("Finish it first."),
        );
    }
    if repo.is_published(head) {
        return Err(Error::refused(
            "HEAD is published, so amending it would rewrite shared history.",
        )
        .hint(instead));
    }
    let objects = repo.objects()?;
    let commit = objects.commit(head)?;
    let committed = Snapshot::of_commit(repo, &objects, head)?;
    if committed.settings.dir != settings.dir {
        return Err(Error::refused(
            "HEAD keeps its facts in another folder than the work tree does.",
        )
        .hint("Commit .gitmemory first."));
    }
    let ledger_path = |identity: &str| settings.in_store(&harvest::ledger_name(identity));

    let (mut writer, mut result) = (Writer::begin(workspace)?, Harvest::default());
    ensure_not_source(workspace, writer.store())?;
    let declarations = ops::screened(&commit.message, settings);
    let declared: Vec<FactId> = declarations
        .iter()
        .flatten()
        .map(|found| found.id(commit.authored))
        .collect();
    let mut paths: Vec<String> = Vec::new();
    // Dropping comes first, or the old wording would pass for a fact that already says the new one.
    for identity in entered_by(workspace, &objects, &commit)?
        .iter()
        .filter(|identity| !declared.iter().any(|id| id.identity() == *identity))
    {
        // Anything else was declared by another commit (which a squash folded into this one), imported,
        // or edited by a person. An amend keeps the author date.
        let is_ours = |record: &&Record| {
            record.fact.commit.is_none()
                && record.fact.at == Some(commit.authored)
                && record.fact.is_as_declared()
        };
        if let Some(record) = writer
            .store()
            .by_identity(identity)
            .filter(is_ours)
            .cloned()
        {
            writer.remove(&record.fact.id)?;
            writer.remove_note(&harvest::ledger_name(identity));
            paths.extend(record.paths.into_iter().chain([ledger_path(identity)]));
            result.dropped.push(record.fact.id);
        }
    }
    for declaration in declarations {
        let written = declaration.and_then(|declaration| {
            let draft = ops::draft(workspace, &objects, &commit, &declaration);
            let id = draft.id.clone();
            if objects
                .lookup(commit.tree, &ledger_path(id.identity()))?
                .is_some()
            {
                return Ok(());
            }
            if !ops::is_harvested(workspace, id.identity()) {
                ops::write(&mut writer, draft, &mut result)?;
            } else if let Some(earlier) = writer
                .store()
                .by_identity(id.identity())
                .map(|record| record.fact.id.clone())
            {
                // A plain harvest wrote it, and named the commit that is about to be replaced.
                writer.update(&earlier, Wording::Skipped, |document| {
                    document.remove(Key::Commit)
                })?;
                result.added.push(draft);
            }
            paths.extend(
                writer
                    .store()
                    .by_identity(id.identity())
                    .into_iter()
                    .flat_map(|record| record.paths.clone()),
            );
            paths.push(ledger_path(id.identity()));
            Ok(())
        });
        result.refused.extend(written.err().map(|error| Refused {
            commit: head,
            error,
        }));
    }
    if dry_run || paths.is_empty() {
        return Ok(result);
    }
    result.map = writer.commit()?;

    let blob = |content: &str| repo.write_blob(&text::clean(content), Mode::File);
    let entry = |path: &String| {
        Ok((
            path.clone(),
            workspace
                .read(path, limits::FACT_FILE)?
                .as_deref()
                .map(blob)
                .transpose()?,
        ))
    };
    let facts: Vec<(String, Option<Entry>)> = paths.iter().map(entry).collect::<Result<_>>()?;
    let with_facts = Snapshot::with_settings(
        repo,
        &objects,
        repo.tree_with(commit.tree, &facts)?,
        committed.settings.clone(),
    );
    let mut maps = Vec::new();
    for update in map::updates(with_facts.map_targets()?, &with_facts.block()?.0, "")? {
        // A file that only the work tree has may hold prose that is not meant to be committed.
        let mode = objects
            .lookup(commit.tree, &update.path)?
            .map(|entry| entry.mode);
        if mode.is_some()
            || workspace
                .read(&update.path, limits::MAP_FILE)?
                .is_some_and(|file| file == update.new)
        {
            maps.push((
                update.path,
                Some(repo.write_blob(&update.new, mode.unwrap_or(Mode::File))?),
            ));
        }
    }
    let tree = repo.tree_with(with_facts.tree, &maps)?;
    repo.stage_all(None, &facts)?;
    staged::copy_blocks(
        workspace,
        &objects,
        &Snapshot::with_settings(repo, &objects, tree, committed.settings),
    )?;
    // Last, or a kill would leave an index from which the next commit deletes the facts.
    repo.amend_tree(head, tree, "git memory harvest --amend")?;
    Ok(result)
}
