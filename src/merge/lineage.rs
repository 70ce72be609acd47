//! What the histories of the two sides say about one fact's file.

use super::copies::{self, Addition};
use crate::error::Result;
use crate::fact::Document;
use crate::git::{Incoming, Objects, Oid, Repo, Unreadable, Walk};
use crate::limits;

pub struct Lineage<'a> {
    pub repo: &'a Repo,
    pub objects: &'a Objects,
    pub head: Oid,
    pub incoming: Incoming,
    pub path: &'a str,
}

/// The text of a fact's file. Empty if it is none.
pub fn text_of(file: &str) -> String {
    match Document::parse(file) {
        Ok(Some(document)) => document.text(),
        _ => String::new(),
    }
}

impl Lineage<'_> {
    /// What each of our commits, and each of theirs, has added to the text since the sides parted.
    pub fn additions(&self) -> Result<[Vec<Addition>; 2]> {
        let (Incoming::Merge(theirs) | Incoming::Change { theirs, .. }) = self.incoming;
        let mut both = [Vec::new(), Vec::new()];
        for (additions, walk) in both.iter_mut().zip([
            Walk::between(theirs, self.head),
            Walk::between(self.head, theirs),
        ]) {
            for logged in self.repo.changes_under(&walk, &[self.path])? {
                for change in &logged.changes {
                    let Some(new) = change.new else { continue };
                    let text = |blob| Ok(self.read(blob)?.as_deref().map(text_of));
                    let old: Option<Vec<String>> = change
                        .old
                        .iter()
                        .map(|&blob| text(blob))
                        .collect::<Result<_>>()?;
                    if let Some((old, new)) = old.zip(text(new)?) {
                        additions.push(copies::added(
                            &old.iter().map(String::as_str).collect::<Vec<_>>(),
                            &new,
                        ));
                    }
                }
            }
        }
        Ok(both)
    }

    /// `None` if this clone lacks it, or it is no text.
    fn read(&self, blob: Oid) -> Result<Option<String>> {
        match self.objects.text(blob, limits::FACT_FILE) {
            Ok(Ok(text)) => Ok(Some(text)),
            Ok(Err(_)) | Err(Unreadable::Absent(_)) => Ok(None),
            Err(damaged) => Err(damaged.into()),
        }
    }

    /// The last version that both sides have had. `theirs` is their present one.
    pub fn shared_version(&self, theirs: &str) -> Result<Option<String>> {
        match self.incoming {
            Incoming::Merge(tip) => {
                let Some((_, blob)) = self.last_shared(tip)? else {
                    return Ok(None);
                };
                self.read(blob)
            }
            // Our side has this commit's version already, or one that the branch goes on to.
            Incoming::Change {
                theirs: replayed, ..
            } => {
                let Some(tip) = self.repo.rebased_tip()? else {
                    return Ok(None);
                };
                let Some((commit, _)) = self.last_shared(tip)? else {
                    return Ok(None);
                };
                Ok(self
                    .repo
                    .is_ancestor(replayed, commit)?
                    .then(|| theirs.to_owned()))
            }
        }
    }

    /// The newest blob that HEAD and `tip` have each had at the path since they parted, with the commit that gave
    /// it to `tip`. `None` if they had such blobs in different orders, as after a revert.
    fn last_shared(&self, tip: Oid) -> Result<Option<(Oid, Oid)>> {
        let versions = |side: Oid, other: Oid| -> Result<Vec<(Oid, Oid)>> {
            let log = self
                .repo
                .changes_under(&Walk::between(other, side), &[self.path])?;
            Ok(log
                .iter()
                .filter_map(|logged| Some((logged.commit, logged.changes.first()?.new?)))
                .collect())
        };
        let newest_shared = |own: &[(Oid, Oid)], other: &[(Oid, Oid)]| {
            own.iter()
                .copied()
                .find(|(_, blob)| other.iter().any(|(_, known)| known == blob))
        };
        let (ours, theirs) = (versions(self.head, tip)?, versions(tip, self.head)?);
        Ok(
            match (newest_shared(&ours, &theirs), newest_shared(&theirs, &ours)) {
                (Some((_, own)), Some((commit, blob))) if own == blob => Some((commit, blob)),
                _ => None,
            },
        )
    }
}
