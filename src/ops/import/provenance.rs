//! When a note was written, by whom, and what the code was then.

use rustc_hash::{FxHashMap, FxHashSet};

use super::files::NotesFile;
use crate::error::Result;
use crate::git::{Commit, Mainline, Objects, Oid, Repo};
use crate::import::Note;
use crate::ops::handoff::modified;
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

    pub fn trace(&mut self, file: &NotesFile, line: usize, note: &Note) -> Provenance {
        let blamed = file
            .in_tree
            .as_ref()
            .and_then(|path| self.blame(path, line));
        let written = blamed
            .as_ref()
            .map(|commit| commit.authored)
            .or_else(|| modified(&file.place));
        let at = note.at.or(written).unwrap_or_else(Timestamp::now);
        let commit = note
            .commit
            .as_deref()
            .and_then(|named| self.ancestor_named(named));
        let commit = commit
            .or(blamed.as_ref().map(|commit| commit.oid))
            .or_else(|| self.tip_at(at));
        Provenance {
            at,
            by: blamed.map(|commit| commit.author),
            commit,
        }
    }

    fn blame(&mut self, path: &str, line: usize) -> Option<Commit> {
        // An untracked file has no blame.
        let lines = self
            .blames
            .entry(path.into())
            .or_insert_with(|| self.repo.blame(path).unwrap_or_default());
        self.objects.commit((*lines.get(line - 1)?)?).ok()
    }

    /// A record's own evidence often names a commit of a branch that was squashed since.
    fn ancestor_named(&mut self, hex: &str) -> Option<Oid> {
        let oid = self.objects.commit_named(hex)?.oid;
        let all = || {
            self.repo
                .rev_list(&["HEAD"])
                .unwrap_or_default()
                .into_iter()
                .collect()
        };
        self.ancestors
            .get_or_insert_with(all)
            .contains(&oid)
            .then_some(oid)
    }

    /// What HEAD's line of history had reached at `time`, or else its first commit.
    fn tip_at(&mut self, time: Timestamp) -> Option<Oid> {
        while self
            .walked
            .last()
            .is_none_or(|(_, earliest)| *earliest > time)
        {
            let Some((oid, made)) = self.mainline.as_mut()?.at(self.walked.len()) else {
                break;
            };
            self.walked.push((
                oid,
                self.walked
                    .last()
                    .map_or(made, |(_, earliest)| made.min(*earliest)),
            ));
        }
        let later = self
            .walked
            .partition_point(|(_, earliest)| *earliest > time);
        self.walked
            .get(later)
            .or(self.walked.last())
            .map(|(oid, _)| *oid)
    }
}
