//! `harvest`: write the facts that commits declare.

use std::fs;

use rustc_hash::FxHashSet;

use super::map::MapReport;
use super::writer::{Added, Writer, ensure_not_source};
use crate::config::Settings;
use crate::error::{Error, Result};
use crate::fact::screen::{self, Wording};
use crate::fact::{Draft, FactId, Source};
use crate::git::{Commit, Objects, Oid, Repo};
use crate::harvest::{self, Declaration, Trailer};
use crate::store::{Scope, Workspace, disk};

/// How many commits are read without being asked for.
pub const RECENT: usize = 50;
const MOST_SOURCES: usize = 5;
/// In the state directory: the commits whose history earlier harvests have read, newest first.
const READ_UP_TO: &str = "harvested-up-to";
const TIPS_KEPT: usize = 20;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Range {
    /// What no earlier harvest in this clone has read.
    New,
    Since(Oid),
    All,
}

/// A trailer that gives no fact.
#[derive(Clone, Debug)]
pub struct Refused {
    pub commit: Oid,
    pub error: Error,
}

#[derive(Clone, Debug, Default)]
pub struct Harvest {
    pub added: Vec<Draft>,
    /// Declarations that a fact already says, with that fact.
    pub known: Vec<FactId>,
    pub refused: Vec<Refused>,
    /// Facts that an amended commit no longer declares.
    pub dropped: Vec<FactId>,
    /// A first harvest stopped before the start of history.
    pub older_exist: bool,
    pub map: MapReport,
}

/// Each trailer of ours in `message`: a declaration that passes screening, or why not.
pub fn screened(message: &str, settings: &Settings) -> Vec<Result<Declaration>> {
    let screen = |trailer| match trailer {
        Trailer::Declares(declaration) => {
            Ok(
                screen::screen(declaration.kind, &declaration.text, Wording::Checked)
                    .map(|()| declaration)?,
            )
        }
        Trailer::Misspelt { key, kind } => Err(Error::refused(format!(
            "`{key}:` declares nothing."
        ))
        .hint(match kind.likely {
            Some(kind) => {
                format!(
                    "Did you mean `Memory-{}{}:`?",
                    kind.as_str()[..1].to_uppercase(),
                    &kind.as_str()[1..]
                )
            }
            None => kind.to_string(),
        })),
    };
    harvest::trailers(message, &settings.trailers)
        .into_iter()
        .map(screen)
        .collect()
}

/// Whether the ledger has `identity`: its fact has been written before, whatever became of it.
pub fn is_harvested(workspace: &Workspace, identity: &str) -> bool {
    let path = workspace.settings.in_store(&harvest::ledger_name(identity));
    workspace.repo.root.join(&path).exists() || workspace.is_absent(&path)
}

/// The commits that `git rev-list` gives for `args`, oldest first and without the reverted ones.
fn commits(repo: &Repo, objects: &Objects, args: &[&str]) -> Result<Vec<Commit>> {
    let listed = repo.rev_list(&[&["--reverse", "--ignore-missing"], args].concat())?;
    let mut commits = listed
        .into_iter()
        .map(|commit| objects.commit(commit))
        .collect::<Result<Vec<_>, _>>()?;
    let mut undone = FxHashSet::default();
    for (name, _) in harvest::reverted(&commits) {
        let Some(commit) = objects.commit_named(&name) else {
            continue;
        };
        undone.insert(commit.oid);
        // Reverting a merge takes back the whole branch.
        if let [mainline, _, ..] = commit.parents[..] {
            undone.extend(
                repo.rev_list(&["--ignore-missing", &format!("{mainline}..{}", commit.oid)])?,
            );
        }
    }
    commits.retain(|commit| !undone.contains(&commit.oid));
    Ok(commits)
}

/// How many facts the commits in `range`, or else the recent ones, declare that are not written yet.
///
/// In a range `old..new`, what `old` declared too is left out: a rebase does not bring one's own commits.
pub fn pending(workspace: &Workspace, objects: &Objects, range: Option<&str>) -> Result<usize> {
    let waiting = |args: &[&str]| -> Result<FxHashSet<String>> {
        let commits = commits(&workspace.repo, objects, args)?;
        let declared = commits.iter().flat_map(|commit| {
            screened(&commit.message, &workspace.settings)
                .into_iter()
                .flatten()
                .map(|found| found.id(commit.authored))
        });
        Ok(declared
            .filter(|id| !is_harvested(workspace, id.identity()))
            .map(|id| id.identity().into())
            .collect())
    };
    let Some(range) = range else {
        return Ok(waiting(&[&format!("--max-count={RECENT}"), "HEAD"])?.len());
    };
    let brought = waiting(&[range])?;
    Ok(
        match range.split_once("..").filter(|_| !brought.is_empty()) {
            Some((old, new)) => brought
                .difference(&waiting(&[&format!("{new}..{old}")])?)
                .count(),
            None => brought.len(),
        },
    )
}

pub fn harvest(workspace: &Workspace, range: Range, dry_run: bool) -> Result<Harvest> {
    let repo = &workspace.repo;
    let mut result = Harvest::default();
    let Some(head) = repo.head.map(|head| head.to_string()) else {
        return Ok(result);
    };
    let objects = repo.objects()?;
    let mut writer = Writer::begin(workspace)?;
    ensure_not_source(workspace, writer.store())?;
    let state = repo.state_dir().join(READ_UP_TO);
    let tips: Vec<Oid> = fs::read_to_string(&state)
        .unwrap_or_default()
        .lines()
        .filter_map(Oid::parse)
        .filter(|&tip| objects.commit(tip).is_ok())
        .collect();

    let recent = format!("--max-count={RECENT}");
    let (commits, read_before) = match range {
        Range::All => (commits(repo, &objects, &[&head])?, Vec::new()),
        Range::Since(base) => (
            commits(repo, &objects, &[&head, &format!("^{base}")])?,
            Vec::new(),
        ),
        Range::New if tips.is_empty() => {
            result.older_exist = !repo
                .rev_list(&["-1", &format!("--skip={RECENT}"), &head])?
                .is_empty();
            (commits(repo, &objects, &[&recent, &head])?, Vec::new())
        }
        Range::New => {
            // The recent commits are read again, since their facts may have been written on another branch or discarded.
            let excluded: Vec<String> = tips.iter().map(|tip| format!("^{tip}")).collect();
            let new = commits(
                repo,
                &objects,
                &[
                    vec![head.as_str()],
                    excluded.iter().map(String::as_str).collect(),
                ]
                .concat(),
            )?;
            let mut again = commits(repo, &objects, &[&recent, &head])?;
            again.retain(|commit| !new.iter().any(|other| other.oid == commit.oid));
            let read_before = again.iter().map(|commit| commit.oid).collect();
            ([again, new].concat(), read_before)
        }
    };
    let mut seen = FxHashSet::default();
    for commit in &commits {
        for declared in screened(&commit.message, &workspace.settings) {
            let written = declared.and_then(|declaration| {
                let id = declaration.id(commit.authored);
                if is_harvested(workspace, id.identity()) || !seen.insert(id.identity().to_owned())
                {
                    return Ok(());
                }
                let draft = draft(workspace, &objects, commit, &declaration);
                write(
                    &mut writer,
                    Draft {
                        commit: Some(commit.oid.to_string()),
                        ..draft
                    },
                    &mut result,
                )
            });
            result.refused.extend(
                written
                    .err()
                    .filter(|_| !read_before.contains(&commit.oid))
                    .map(|error| Refused {
                        commit: commit.oid,
                        error,
                    }),
            );
        }
    }
    if !dry_run {
        result.map = writer.commit()?;
        if !matches!(range, Range::Since(_)) {
            let earlier = tips.iter().map(Oid::to_string).filter(|tip| *tip != head);
            let kept: Vec<String> = [head.clone()]
                .into_iter()
                .chain(earlier)
                .take(TIPS_KEPT)
                .collect();
            // Without it, the next harvest is merely a first one again.
            let _ = disk::replace_unlocked(&state, kept.join("\n").as_bytes());
        }
    }
    Ok(result)
}

/// Everything in it comes from the commit, so that two clones write the same bytes.
pub(super) fn draft(
    workspace: &Workspace,
    objects: &Objects,
    commit: &Commit,
    declaration: &Declaration,
) -> Draft {
    let mut touched = objects
        .changes_of(commit, &workspace.settings.dir)
        .unwrap_or_default();
    touched.retain(|change| crate::drift::is_code(&change.path, &workspace.settings));
    let remaining = touched
        .iter()
        .filter(|change| change.new.is_some() && touched.len() <= MOST_SOURCES);
    Draft {
        id: declaration.id(commit.authored),
        sources: remaining.map(|change| Source::file(&change.path)).collect(),
        ..Draft::new(
            declaration.kind,
            &declaration.text,
            &commit.author,
            commit.authored,
        )
    }
}

/// Adds a declared fact unless it is there, and enters it in the ledger either way.
pub(super) fn write(writer: &mut Writer, draft: Draft, result: &mut Harvest) -> Result<()> {
    let ledger = harvest::ledger_name(draft.id.identity());
    if writer.store().by_identity(draft.id.identity()).is_none() {
        match writer.add(&draft, Scope::Shared, Wording::Checked)? {
            Added::New(_) => result.added.push(draft),
            Added::Known(id) | Added::Rejected(id) => result.known.push(id),
        }
    }
    writer.note(&ledger, "");
    Ok(())
}
