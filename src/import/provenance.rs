//! When a note was written, by whom, and what the code was then.

use rustc_hash::{FxHashMap, FxHashSet};

use super::files::NotesFile;
use super::formats::Note;
use crate::error::Result;
use crate::git::{Commit, Mainline, Objects, Oid, Repo, Walk};
use crate::store::disk::modified;
use crate::time::Timestamp;

pub struct Provenance {
    pub at: Timestamp,
    /// The author of the note's line, if that is committed.
    pub by: Option<String>,
    /// An ancestor of HEAD at which the claim was made.
    pub commit: Option<Oid>,
}

/// Asks git only what the notes need, and each thing once.
pub struct History<'a> {
    repo: &'a Repo,
    objects: Objects,
    blames: FxHashMap<String, Vec<Option<Oid>>>,
    ancestors: Option<FxHashSet<Oid>>,
    mainline: Option<Mainline>,
    /// The start of the mainline, each commit with the earliest time so far, which can be searched.
    walked: Vec<(Oid, Timestamp)>,
}

impl<'a> History<'a> {
    pub fn of(repo: &'a Repo) -> Result<Self> {
        let mainline = repo.head.map(|head| repo.mainline(head)).transpose()?;
        Ok(Self {
            repo,
            objects: repo.objects()?,
            blames: FxHashMap::default(),
            ancestors: None,
            mainline,
            walked: Vec::new(),
        })
    }

    pub fn trace(&mut self, file: &NotesFile, line: usize, note: &Note) -> Result<Provenance> {
        let blamed = match &file.in_tree {
            Some(path) => self.blame(path, line)?,
            None => None,
        };
        let written = blamed
            .as_ref()
            .map(|commit| commit.authored)
            .or_else(|| modified(&file.place));
        let at = note.at.or(written).unwrap_or_else(Timestamp::now);
        let named = match &note.commit {
            Some(hex) => self.ancestor_named(hex)?,
            None => None,
        };
        let commit = match named.or(blamed.as_ref().map(|commit| commit.oid)) {
            None => self.tip_at(at)?,
            known => known,
        };
        Ok(Provenance {
            at,
            by: blamed.map(|commit| commit.author),
            commit,
        })
    }

    pub fn commit(&self, oid: Oid) -> Result<Commit> {
        Ok(self.objects.commit(oid)?)
    }

    /// The commit that wrote a line of a working file, if one did.
    pub fn blame(&mut self, path: &str, line: usize) -> Result<Option<Commit>> {
        if !self.blames.contains_key(path) {
            let lines = self.blame_file(path)?;
            self.blames.insert(path.into(), lines);
        }
        match self.blames[path].get(line - 1) {
            Some(Some(commit)) => Ok(Some(self.objects.commit(*commit)?)),
            _ => Ok(None),
        }
    }

    /// Empty for a file that was never committed.
    fn blame_file(&self, path: &str) -> Result<Vec<Option<Oid>>> {
        let Some(head) = self.repo.head else {
            return Ok(Vec::new());
        };
        if self
            .objects
            .lookup(self.objects.tree_of(head)?, path)?
            .is_none()
        {
            return Ok(Vec::new());
        }
        match self.repo.blame(path) {
            // A partial clone lacks the old versions, and the note's own date must do.
            Err(_) if self.repo.is_partial() => Ok(Vec::new()),
            blamed => blamed,
        }
    }

    /// A record's own evidence often names a commit of a branch that was squashed since.
    fn ancestor_named(&mut self, hex: &str) -> Result<Option<Oid>> {
        let Some((commit, head)) = self.objects.commit_named(hex)?.zip(self.repo.head) else {
            return Ok(None);
        };
        let ancestors = match &self.ancestors {
            Some(known) => known,
            None => self
                .ancestors
                .insert(self.repo.commits(&Walk::of(head))?.into_iter().collect()),
        };
        Ok(ancestors.contains(&commit.oid).then_some(commit.oid))
    }

    /// What HEAD's line of history had reached at `time`, or else its first commit.
    fn tip_at(&mut self, time: Timestamp) -> Result<Option<Oid>> {
        let Some(mainline) = &mut self.mainline else {
            return Ok(None);
        };
        loop {
            let earliest = self.walked.last().map(|(_, earliest)| *earliest);
            if earliest.is_some_and(|earliest| earliest <= time) {
                break;
            }
            let Some((oid, made)) = mainline.at(self.walked.len())? else {
                break;
            };
            // A wrong clock can date a commit after its child, and the list must stay sorted.
            self.walked.push((oid, made.min(earliest.unwrap_or(made))));
        }
        let later = self
            .walked
            .partition_point(|(_, earliest)| *earliest > time);
        let reached = self.walked.get(later).or(self.walked.last());
        Ok(reached.map(|(oid, _)| *oid))
    }
}
