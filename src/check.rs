//! `check`: the gate for CI.

use serde::Serialize;

use crate::block::MapPlan;
use crate::drift::{self, Finding, Level};
use crate::error::{Error, Result};
use crate::fact::Fact;
use crate::git::{Objects, Oid};
use crate::store::{Record, Scope, Snapshot, Store, Workspace, hazard};
use crate::{conflict, harvest, limits, text};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Weight {
    Error,
    Warning,
}

#[derive(Clone, Debug, Serialize)]
pub struct Problem {
    pub level: Weight,
    pub path: Option<String>,
    pub line: Option<usize>,
    pub message: String,
}

impl Problem {
    fn new(level: Weight, message: impl ToString) -> Self {
        Self {
            level,
            path: None,
            line: None,
            message: message.to_string(),
        }
    }

    fn at(self, path: &str, line: usize) -> Self {
        Self {
            path: Some(path.into()),
            line: Some(line),
            ..self
        }
    }
}

/// Everything wrong with the shared facts, errors first, and how many facts there are.
pub fn check(workspace: &Workspace, since: Option<&str>) -> Result<(Vec<Problem>, usize)> {
    let repo = &workspace.repo;
    let base = since
        .map(|revision| range_start(workspace, revision))
        .transpose()?;
    let mut store = workspace.store()?;
    store.records.retain(|record| record.scope == Scope::Shared);
    store
        .broken
        .retain(|broken| broken.path.starts_with(&workspace.settings.in_store("")));

    let mut problems = files(workspace, &store)?;
    problems.extend(
        store
            .rivals()
            .iter()
            .map(|rivals| Problem::new(Weight::Warning, rivals).at(&rivals.records[0].paths[0], 1)),
    );
    if let Some(head) = repo.head {
        let objects = repo.objects()?;
        let waiting = harvest::pending(workspace, &objects, base, head)?;
        let unharvested = format!(
            "Commits declare {} that nobody has harvested. Run `git memory harvest`.",
            text::count(waiting, "fact")
        );
        problems.extend((waiting > 0).then(|| Problem::new(Weight::Warning, unharvested)));
        problems.extend(drifted(workspace, &objects, &store, head, base)?);
    }
    problems.sort_by_key(|problem| problem.level);
    Ok((problems, store.records.len()))
}

/// Where HEAD's history leaves that of `revision`.
fn range_start(workspace: &Workspace, revision: &str) -> Result<Oid> {
    let repo = &workspace.repo;
    let base = match repo.resolve(revision)?.zip(repo.head) {
        Some((since, head)) => repo.merge_bases(since, &[head])?.first().copied(),
        None => None,
    };
    base.ok_or_else(|| {
        Error::failed(format!("This clone has no commit `{revision}`, or lacks the history between it and HEAD."))
            .hint("Check the name, and fetch all history: `git fetch --unshallow`, or in CI `fetch-depth: 0`.")
    })
}

fn files(workspace: &Workspace, store: &Store) -> Result<Vec<Problem>> {
    let mut problems: Vec<Problem> = store
        .broken
        .iter()
        .map(|broken| Problem::new(Weight::Error, &broken.cause).at(&broken.path, broken.line))
        .collect();
    for path in store.records.iter().flat_map(|record| &record.paths) {
        let hazard = workspace
            .read(path, limits::FACT_FILE)?
            .and_then(|content| hazard::find(path, &content));
        problems.extend(hazard.map(|hazard| {
            Problem::new(
                Weight::Error,
                format!("it holds {}; take it out and revoke it", hazard.what),
            )
            .at(path, hazard.line)
        }));
    }
    if !workspace.has_store() {
        return Ok(problems);
    }
    for target in crate::block::work_tree_targets(workspace).unwrap_or_default() {
        let conflict = target.content.as_deref().and_then(conflict::first_line);
        problems.extend(conflict.map(|line| {
            Problem::new(
                Weight::Error,
                "it holds conflict markers; run `git memory resolve`",
            )
            .at(&target.path, line)
        }));
    }
    match MapPlan::for_work_tree(workspace, store) {
        Ok(plan) => problems.extend(plan.updates.iter().map(|update| {
            Problem::new(
                Weight::Warning,
                "the block is out of date; run `git memory map`",
            )
            .at(&update.path, 1)
        })),
        Err(error) => problems.push(Problem::new(Weight::Error, error)),
    }
    Ok(problems)
}

fn drifted(
    workspace: &Workspace,
    objects: &Objects,
    store: &Store,
    head: Oid,
    base: Option<Oid>,
) -> Result<Vec<Problem>> {
    let repo = &workspace.repo;
    let newly: Vec<(Fact, Finding)> = match base.filter(|&base| base != head) {
        Some(base) => drift::made_stale(
            repo,
            objects,
            base,
            head,
            &Snapshot::of_commit(repo, objects, head)?,
        )?,
        None => Vec::new(),
    };
    let records: rustc_hash::FxHashMap<_, &Record> = store
        .records
        .iter()
        .map(|record| (&record.fact.id, record))
        .collect();
    let findings = drift::assess(workspace, &store.records.iter().collect::<Vec<_>>())?;
    let mut problems = Vec::new();
    for (finding, record) in findings
        .iter()
        .filter(|finding| finding.level.is_alert())
        .filter_map(|finding| Some((finding, records.get(&finding.id)?)))
    {
        let new = newly
            .iter()
            .find(|(fact, _)| fact.id == finding.id)
            .map(|(_, finding)| finding);
        let (level, finding, verb) = new.map_or((Weight::Warning, finding, "is"), |new| {
            (Weight::Error, new, "became")
        });
        let id = finding.id.argument();
        let message = format!(
            "{id} {verb} {}: {}. Run `git memory edit {id}`, or `rm` or `verify` it.",
            finding.level.as_str(),
            finding.reasons[0]
        );
        problems.push(Problem::new(level, message).at(&record.paths[0], 1));
    }
    let unknown = findings
        .iter()
        .filter(|finding| finding.level == Level::Unknown)
        .count();
    let remedy = format!(
        "The drift of {} is unknown in this shallow or partial clone. In CI set `fetch-depth: 0`.",
        text::count(unknown, "fact")
    );
    problems.extend((unknown > 0).then(|| Problem::new(Weight::Warning, remedy)));
    Ok(problems)
}
