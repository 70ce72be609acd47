//! Reasons from commit messages, where the code that they explain is still there.
//!
//! All messages are read and ranked without opening a tree. Only the best are then checked against
//! HEAD, one by one, until there are enough.

mod message;

use rustc_hash::{FxHashMap, FxHashSet};

use super::find::{Origin, Skip, Survey};
use super::tree::{self, SOURCE_FILE};
use crate::config::Settings;
use crate::error::Result;
use crate::git::{Entry, Objects, Oid, Repo, Unreadable, Walk};
use crate::path::file_name;
use crate::store::Workspace;

const MOST_FILES: usize = 12;
const MOST_SOURCES: usize = 3;
/// Shorter lines, such as `return None;`, are in any file.
const TELLING_LINE: usize = 16;
const YEAR: i64 = 365 * 24 * 3600;

pub fn survey(repo: &Repo, within: &str, tick: &dyn Fn()) -> Result<Survey> {
    let mut survey = Survey::default();
    let Some(head) = repo.head else {
        return Ok(survey);
    };
    let latest = repo.objects()?.commit(head)?.committed;
    let path = (!within.is_empty()).then_some(within);
    repo.each_message(&Walk::of(head), path, |commit, written, message| {
        tick();
        let mut read = message::read(commit, message);
        if let Ok(find) = &mut read {
            // An old reason is the likelier to have lapsed, even where its lines are still there.
            let years = (latest.seconds() - written.seconds()).max(0) / YEAR;
            find.score -= (years / 3).min(3) as i32;
        }
        survey.note(Origin::Commit(commit), read);
    })?;
    Ok(survey)
}

/// Compares commits with HEAD.
pub struct Present<'a> {
    objects: Objects,
    within: &'a str,
    settings: &'a Settings,
    /// HEAD's files by their names without the folder.
    by_name: FxHashMap<String, Vec<(String, Entry)>>,
}

impl<'a> Present<'a> {
    pub fn of(workspace: &'a Workspace, within: &'a str) -> Result<Self> {
        let (objects, settings) = (workspace.repo.objects()?, &workspace.settings);
        let mut by_name: FxHashMap<String, Vec<_>> = FxHashMap::default();
        if let Some(head) = workspace.repo.head {
            for (path, entry) in objects.files(objects.tree_of(head)?, &settings.dir)? {
                by_name
                    .entry(file_name(&path).into())
                    .or_default()
                    .push((path, entry));
            }
        }
        Ok(Self {
            objects,
            within,
            settings,
            by_name,
        })
    }

    /// The file at `path`, or else the only one of that name, which is where it has moved.
    fn file(&self, path: &str) -> Option<&(String, Entry)> {
        match &self.by_name.get(file_name(path))?[..] {
            [only] => Some(only),
            several => several.iter().find(|(other, _)| other == path),
        }
    }
    /// The files in which the work of `commit` still stands, those with the most of it first.
    pub fn files_of(&self, commit: Oid) -> Result<Result<Vec<String>, Skip>> {
        match self.compare(commit) {
            Err(Unreadable::Absent(_)) => Ok(Err(Skip::NotFetched)),
            compared => Ok(compared?),
        }
    }

    fn compare(&self, commit: Oid) -> Result<Result<Vec<String>, Skip>, Unreadable> {
        let commit = self.objects.commit(commit)?;
        let mut changes = self.objects.changes_of(&commit, &self.settings.dir)?;
        changes.retain(|change| tree::is_product(&change.path, self.within, self.settings));
        if changes.is_empty() {
            return Ok(Err(Skip::NoCode));
        } else if changes.len() > MOST_FILES {
            return Ok(Err(Skip::TooBroad));
        }

        let (mut written, mut standing, mut files) = (0, 0, Vec::new());
        for change in changes {
            let present = self.file(&change.path);
            let (old, new) = (self.lines(change.old)?, self.lines(change.new)?);
            let lines_now = self.lines(present.map(|(_, entry)| *entry))?;
            let mut own = new.difference(&old).count();
            let mut kept = new
                .difference(&old)
                .filter(|line| lines_now.contains(*line))
                .count();
            // A revert often only deletes. Its work stands while those lines stay away.
            if own == 0 && present.is_some() {
                own = old.difference(&new).count();
                kept = old
                    .difference(&new)
                    .filter(|line| !lines_now.contains(*line))
                    .count();
            }
            written += own;
            standing += kept;
            if kept > 0
                && let Some((path, _)) = present
            {
                files.push((std::cmp::Reverse(kept), path.clone()));
            }
        }
        if standing == 0 || 2 * standing < written {
            return Ok(Err(Skip::CodeGone));
        }
        files.sort();
        Ok(Ok(files
            .into_iter()
            .take(MOST_SOURCES)
            .map(|(_, path)| path)
            .collect()))
    }

    /// The lines by which a version of a file can be recognised, without their indents.
    fn lines(&self, version: Option<Entry>) -> Result<FxHashSet<Vec<u8>>, Unreadable> {
        let mut lines = FxHashSet::default();
        if let Some(entry) = version
            && entry.mode.is_file()
            && self.objects.size(entry.oid)? <= SOURCE_FILE.bytes
        {
            for line in self.objects.blob(entry.oid)?.split(|&byte| byte == b'\n') {
                if line.trim_ascii().len() >= TELLING_LINE {
                    lines.insert(line.trim_ascii().to_vec());
                }
            }
        }
        Ok(lines)
    }
}
