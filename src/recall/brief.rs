//! `brief`: the few facts that bear on a task, some files or a diff.

use rustc_hash::FxHashMap;
use serde::Serialize;

use super::about::Files;
use super::select::{self, is_for, most_important};
use crate::drift::{self, Level};
use crate::error::Result;
use crate::fact::{FactId, Kind, Status};
use crate::git::Oid;
use crate::git::recent::RecentCommit;
use crate::path::{self, TreePath};

use crate::store::{Record, Scope, Store, Workspace};
use crate::time::Timestamp;

const FACTS: usize = 12;
const PROPOSALS: usize = 3;
/// A fact that scores below this share of the best one only has a common word in common with the task.
const WEAKEST_MATCH: f32 = 0.25;

/// What a brief is about. With no task, files or diff, it gives the most important facts.
#[derive(Clone, Debug, Default)]
pub struct Request {
    pub task: Option<String>,
    /// As typed.
    pub files: Vec<String>,
    /// What `git diff` takes.
    pub diff: Option<String>,
    pub agent: Option<String>,
    pub with_proposals: bool,
}

#[derive(Serialize)]
pub struct Brief<'a> {
    /// Best first, and proposals last.
    pub facts: Vec<Delivered<'a>>,
    pub conflicts: Vec<Rivals<'a>>,
    /// The latest commits to the files.
    pub commits: Vec<Commit>,
    /// What could not be looked at, as sentences.
    #[serde(skip)]
    pub gaps: Vec<String>,
}

/// A fact with its drift, where that is worth a warning.
#[derive(Serialize)]
pub struct Delivered<'a> {
    #[serde(flatten)]
    pub record: &'a Record,
    pub drift: Option<&'static str>,
}

/// Facts of one kind and tag by different authors, which may disagree.
#[derive(Serialize)]
pub struct Rivals<'a> {
    pub kind: Kind,
    pub tag: &'a str,
    pub ids: Vec<&'a FactId>,
}

#[derive(Serialize)]
pub struct Commit {
    pub commit: Oid,
    pub at: Timestamp,
    pub by: String,
    pub subject: String,
}

pub fn brief<'a>(workspace: &Workspace, store: &'a Store, request: &Request) -> Result<Brief<'a>> {
    let agent = request.agent.as_deref();
    let task = request
        .task
        .as_deref()
        .filter(|task| !task.trim().is_empty());
    let mut files = Files::new(workspace, paths(workspace, request)?);

    let is_proposal =
        |record: &Record| request.with_proposals && record.fact.status == Status::Proposed;
    let candidates = store
        .records
        .iter()
        .filter(|record| (record.is_live() || is_proposal(record)) && is_for(record, agent));
    let ranked = if task.is_none() && files.paths().is_empty() && request.diff.is_none() {
        most_important(store, agent, FACTS)
            .into_iter()
            .chain(candidates.rev().filter(|record| is_proposal(record)))
            .collect()
    } else {
        bearing_on(&candidates.collect::<Vec<_>>(), task, &files)?
    };
    let (mut proposals, mut facts): (Vec<_>, Vec<_>) =
        ranked.into_iter().partition(|record| is_proposal(record));
    proposals.truncate(PROPOSALS);
    facts.truncate(FACTS - proposals.len());
    let conflicts = rivals(&facts);
    facts.append(&mut proposals);
    let commits = std::mem::take(&mut files.commits).into_iter().map(
        |RecentCommit {
             oid,
             time,
             author,
             subject,
             ..
         }| Commit {
            commit: oid,
            at: Timestamp::from_seconds(time),
            by: author,
            subject,
        },
    );
    Ok(Brief {
        facts: with_drift(workspace, facts),
        conflicts,
        commits: commits.collect(),
        gaps: files.gaps,
    })
}

/// Marks the facts that are about to be delivered. Another repository's can't be checked here.
pub fn with_drift<'a>(workspace: &Workspace, records: Vec<&'a Record>) -> Vec<Delivered<'a>> {
    let ours: Vec<&Record> = records
        .iter()
        .copied()
        .filter(|record| record.scope != Scope::Context)
        .collect();
    let levels = if ours.is_empty() {
        FxHashMap::default()
    } else {
        drift::levels(workspace, &ours)
    };
    let mark = |record: &'a Record| Delivered {
        record,
        drift: levels.get(&record.fact.id).copied().map(Level::as_str),
    };
    records.into_iter().map(mark).collect()
}

fn paths(workspace: &Workspace, request: &Request) -> Result<Vec<TreePath>> {
    let mut paths = Files::parse(workspace, &request.files)?;
    paths.retain(|path| !path.is_empty());
    if let Some(range) = &request.diff {
        let settings = &workspace.settings;
        for path in workspace.repo.paths_in_diff(range)? {
            if !path::is_within(&path, &settings.dir) && !settings.map_names().contains(&&*path) {
                paths.extend(TreePath::join("", &path));
            }
        }
    }
    Ok(paths)
}

/// Joins the order by task with the order by files, so that a fact high in both comes first.
fn bearing_on<'a>(
    records: &[&'a Record],
    task: Option<&str>,
    files: &Files,
) -> Result<Vec<&'a Record>> {
    let matches: Vec<_> = task
        .map(|task| super::search::ranked(records, task))
        .transpose()?
        .into_iter()
        .flatten()
        .collect();
    let best = matches.first().map_or(0.0, |(_, score)| *score);
    let by_task = matches
        .into_iter()
        .take_while(|(_, score)| *score >= best * WEAKEST_MATCH)
        .map(|(record, _)| record);
    let by_file = select::citing(records.iter().copied(), files);

    let mut joined: Vec<(&Record, f32)> = Vec::new();
    let mut places = FxHashMap::default();
    for (rank, record) in by_file.into_iter().enumerate().chain(by_task.enumerate()) {
        let place = *places.entry(&record.fact.id).or_insert(joined.len());
        if place == joined.len() {
            joined.push((record, 0.0));
        }
        joined[place].1 += 1.0 / (rank + FACTS) as f32;
    }
    joined.sort_by(|one, other| other.1.total_cmp(&one.1));
    Ok(joined.into_iter().map(|(record, _)| record).collect())
}

fn rivals<'a>(records: &[&'a Record]) -> Vec<Rivals<'a>> {
    let mut found: Vec<Rivals> = Vec::new();
    let facts = || records.iter().map(|record| &record.fact);
    for (fact, tag) in facts().flat_map(|fact| fact.tags.iter().map(move |tag| (fact, tag))) {
        let group = facts().filter(|other| other.kind == fact.kind && other.has_tag(tag));
        let ids: Vec<_> = group.clone().map(|other| &other.id).collect();
        if group.into_iter().any(|other| other.by != fact.by)
            && found.iter().all(|known| known.ids != ids)
        {
            found.push(Rivals {
                kind: fact.kind,
                tag,
                ids,
            });
        }
    }
    found
}
