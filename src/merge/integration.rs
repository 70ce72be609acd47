//! Merges the stores of commits in memory, for the driver and for `resolve`.

use std::cell::OnceCell;
use std::cmp::Ordering;
use std::collections::{BTreeMap, BTreeSet};

use super::{Fate, Files, Later, Markers, Merged, Sides, merge_fact, merge_store};
use crate::config::{self, Settings};
use crate::error::{Error, Result};
use crate::git::{self, Entry, Incoming, Objects, Oid, Repo, Unreadable, Walk};
use crate::store::{FactFile, Scope, Snapshot, Store};
use crate::{block, limits, text};

/// How to write conflicts here. `labels` are git's own, where it gives them.
pub fn markers(repo: Option<&Repo>, size: usize, labels: Sides<Option<&str>>) -> Result<Markers> {
    let style = repo
        .map(Repo::config)
        .transpose()?
        .and_then(|config| config.get("merge.conflictStyle"));
    let labels = labels
        .transpose()
        .map_or(Markers::default().labels, |labels| {
            labels.map(text::one_line)
        });
    Ok(Markers {
        size,
        labels,
        with_base: style.is_some_and(|style| style.ends_with("diff3")),
    })
}

/// Git's own merge of plain text.
pub fn merge_text(texts: Sides<&str>, markers: &Markers) -> Result<Merged> {
    let (text, clean) = git::merge_file(
        texts.in_git_order(),
        markers.labels.as_ref().map(String::as_str).in_git_order(),
        markers.size,
    )?;
    Ok(Merged { text, clean })
}

/// Orders commit names by history, for `verified:`.
pub struct Ancestry;

impl Ancestry {
    /// Runs a pure `merge` that may ask which commit is later. If git could not say, its result is void.
    pub fn consult<T>(
        history: Option<(&Repo, &Objects)>,
        merge: impl FnOnce(Later) -> T,
    ) -> Result<T> {
        let failure = OnceCell::new();
        let merged = merge(&|one, other| {
            let Some((repo, objects)) = history else {
                return Ordering::Equal;
            };
            Self::later(repo, objects, one, other).unwrap_or_else(|error| {
                failure.get_or_init(|| error);
                Ordering::Equal
            })
        });
        failure.into_inner().map_or(Ok(merged), Err)
    }

    fn later(repo: &Repo, objects: &Objects, one: &str, other: &str) -> Result<Ordering> {
        let (Some(one), Some(other)) = (objects.commit_named(one)?, objects.commit_named(other)?)
        else {
            return Ok(Ordering::Equal);
        };
        let by_ancestry = repo
            .is_ancestor(other.oid, one.oid)?
            .cmp(&repo.is_ancestor(one.oid, other.oid)?);
        Ok(by_ancestry.then(one.committed.cmp(&other.committed)))
    }
}

/// What a merge starts from. With several common ancestors it is their own merge.
enum Base {
    Empty,
    Commit(Oid),
    Merged(Box<Sides<Base>>),
}

impl Base {
    fn of(repo: &Repo, one: Oid, others: &[Oid]) -> Result<Self> {
        let ancestors = repo.merge_bases(one, others)?;
        let Some(&first) = ancestors.first() else {
            return Ok(Self::Empty);
        };
        let mut ours = Self::Commit(first);
        for (index, &next) in ancestors.iter().enumerate().skip(1) {
            let base = Self::of(repo, next, &ancestors[..index])?;
            ours = Self::Merged(Box::new(Sides {
                base,
                ours,
                theirs: Self::Commit(next),
            }));
        }
        Ok(ours)
    }

    fn commits(&self) -> Vec<Oid> {
        match self {
            Self::Empty => Vec::new(),
            Self::Commit(commit) => vec![*commit],
            Self::Merged(sides) => sides
                .as_ref()
                .as_ref()
                .map(Self::commits)
                .in_git_order()
                .concat(),
        }
    }
}

/// Two commits and their base.
pub struct Integration<'a> {
    repo: &'a Repo,
    objects: &'a Objects,
    head: Oid,
    incoming: Incoming,
    sides: Sides<Base>,
}

/// The facts of an [`Integration`], by file name.
pub struct MergedStore {
    pub settings: Settings,
    /// The files that are not the same in every commit, as each side has them.
    pub sides: Sides<Files>,
    pub fates: BTreeMap<String, Fate>,
    /// The files that are.
    untouched: Vec<(String, Entry)>,
}

impl<'a> Integration<'a> {
    pub fn new(
        repo: &'a Repo,
        objects: &'a Objects,
        head: Oid,
        incoming: Incoming,
    ) -> Result<Self> {
        let (base, theirs) = match incoming {
            Incoming::Merge(theirs) => (Base::of(repo, head, &[theirs])?, theirs),
            Incoming::Change { base, theirs } => (base.map_or(Base::Empty, Base::Commit), theirs),
        };
        let sides = Sides {
            base,
            ours: Base::Commit(head),
            theirs: Base::Commit(theirs),
        };
        Ok(Self {
            repo,
            objects,
            head,
            incoming,
            sides,
        })
    }

    /// The integration for which git has handed the driver these `files` of `path`, if it can be found.
    pub fn under_way(
        repo: &'a Repo,
        objects: &'a Objects,
        path: &str,
        files: Sides<&str>,
        markers: &Markers,
    ) -> Result<Option<Self>> {
        let Some(head) = repo.head else {
            return Ok(None);
        };
        let same = |found: &Option<String>, given: &str| {
            found
                .as_ref()
                .is_none_or(|found| text::clean(found) == text::clean(given))
        };
        for guess in
            repo.incoming_guesses(objects, &[&markers.labels.theirs, &markers.labels.base])?
        {
            let guess = Self::new(repo, objects, head, guess)?;
            // A wrong guess may name commits whose files this clone lacks, or that are not text.
            let Ok(found) = guess.file(path) else {
                continue;
            };
            if same(&found.ours, files.ours)
                && same(&found.theirs, files.theirs)
                && same(&found.base, files.base)
            {
                return Ok(Some(guess));
            }
        }
        Ok(None)
    }

    /// Merges a fact that conflicts once more, from the last version that both sides have had. A squash or a
    /// pick copies a version without its history, and so leaves git with an older base, or none.
    pub fn merge_from_shared(
        &self,
        path: &str,
        ours: &str,
        theirs: &str,
    ) -> Result<Option<String>> {
        let Some(base) = self.shared_version(path, theirs)? else {
            return Ok(None);
        };
        let files = Sides {
            base: base.as_str(),
            ours,
            theirs,
        };
        let merged = self.consult(|later| merge_fact(files, later, &Markers::default()))?;
        Ok(merged
            .filter(|merged| merged.clean)
            .map(|merged| merged.text))
    }

    fn consult<T>(&self, merge: impl FnOnce(Later) -> T) -> Result<T> {
        Ancestry::consult(Some((self.repo, self.objects)), merge)
    }

    fn shared_version(&self, path: &str, theirs: &str) -> Result<Option<String>> {
        match self.incoming {
            Incoming::Merge(tip) => {
                let Some((_, blob)) = self.last_shared(path, tip)? else {
                    return Ok(None);
                };
                match self.objects.text(blob, limits::FACT_FILE) {
                    Ok(Ok(text)) => Ok(Some(text)),
                    Ok(Err(_)) | Err(Unreadable::Absent(_)) => Ok(None),
                    Err(damaged) => Err(damaged.into()),
                }
            }
            // Our side has this commit's version already, or one that the branch goes on to.
            Incoming::Change {
                theirs: replayed, ..
            } => {
                let Some(tip) = self.repo.rebased_tip()? else {
                    return Ok(None);
                };
                let Some((commit, _)) = self.last_shared(path, tip)? else {
                    return Ok(None);
                };
                Ok(self
                    .repo
                    .is_ancestor(replayed, commit)?
                    .then(|| theirs.to_owned()))
            }
        }
    }

    /// The newest blob that HEAD and `tip` have each had at `path` since they parted, with the commit that gave
    /// it to `tip`. `None` if they had such blobs in different orders, as after a revert.
    fn last_shared(&self, path: &str, tip: Oid) -> Result<Option<(Oid, Oid)>> {
        let versions = |side: Oid, other: Oid| -> Result<Vec<(Oid, Oid)>> {
            let log = self
                .repo
                .changes_under(&Walk::between(other, side), &[path])?;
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

    /// The text of `path` on each side, empty where there is none. `None` for a base that is itself a merge.
    fn file(&self, path: &str) -> Result<Sides<Option<String>>> {
        let read = |side: &Base| match side {
            Base::Empty => Ok(Some(String::new())),
            Base::Merged(_) => Ok::<_, Error>(None),
            Base::Commit(commit) => {
                let snapshot = Snapshot::with_settings(
                    self.repo,
                    self.objects,
                    self.objects.tree_of(*commit)?,
                    Settings::default(),
                );
                Ok(Some(snapshot.read(path)?.unwrap_or_default()))
            }
        };
        Ok(Sides {
            base: read(&self.sides.base)?,
            ours: read(&self.sides.ours)?,
            theirs: read(&self.sides.theirs)?,
        })
    }

    fn settings(&self) -> Result<Settings> {
        let files = self.file(config::FILE)?.map(Option::unwrap_or_default);
        let files = files.as_ref().map(String::as_str);
        let merged = files.trivial().map_or_else(
            || merge_text(files, &Markers::default()),
            |text| {
                Ok(Merged {
                    text: text.into(),
                    clean: true,
                })
            },
        )?;
        match if merged.clean {
            &merged.text
        } else {
            files.ours
        } {
            "" => Ok(Settings::default()),
            content => Settings::parse(self.repo, content),
        }
    }

    pub fn merge(&self, markers: &Markers) -> Result<MergedStore> {
        let mut listings: BTreeMap<Oid, BTreeMap<String, Entry>> = BTreeMap::new();
        for commit in self
            .sides
            .as_ref()
            .map(Base::commits)
            .in_git_order()
            .concat()
        {
            let entries = Snapshot::of_commit(self.repo, self.objects, commit)?.fact_entries()?;
            let by_name = entries
                .into_iter()
                .filter_map(|(path, entry)| Some((path.rsplit_once('/')?.1.to_owned(), entry)));
            listings.insert(commit, by_name.collect());
        }
        let is_untouched = |(name, entry): &(&String, &Entry)| {
            listings
                .values()
                .all(|listing| listing.get(*name) == Some(entry))
        };
        let untouched: Vec<(String, Entry)> = listings
            .values()
            .take(1)
            .flatten()
            .filter(is_untouched)
            .map(|(name, entry)| (name.clone(), *entry))
            .collect();
        let same: BTreeSet<&String> = untouched.iter().map(|(name, _)| name).collect();

        let mut files: BTreeMap<Oid, Files> = BTreeMap::new();
        for (commit, listing) in &listings {
            let differing = listing
                .iter()
                .filter(|(name, entry)| !same.contains(name) && entry.mode.is_file());
            // What is not text is no fact, and stays git's business.
            let texts = differing.filter_map(|(name, entry)| {
                self.objects
                    .text(entry.oid, limits::FACT_FILE)
                    .map(|text| Some((name.clone(), text.ok()?)))
                    .transpose()
            });
            files.insert(*commit, texts.collect::<Result<_, _>>()?);
        }
        let sides = self
            .sides
            .as_ref()
            .map(|side| self.files_of(side, &files))
            .all_ok()?;
        let mut fates = self.consult(|later| merge_store(sides.as_ref(), later, markers))?;
        let settings = self.settings()?;
        for (name, fate) in fates
            .iter_mut()
            .filter(|(_, fate)| matches!(fate, Fate::Conflict(Some(_))))
        {
            if let Some((ours, theirs)) = sides.ours.get(name).zip(sides.theirs.get(name))
                && let Some(merged) =
                    self.merge_from_shared(&settings.in_store(name), ours, theirs)?
            {
                *fate = Fate::Kept(merged);
            }
        }
        Ok(MergedStore {
            settings,
            sides,
            fates,
            untouched,
        })
    }

    fn files_of(&self, side: &Base, files: &BTreeMap<Oid, Files>) -> Result<Files> {
        Ok(match side {
            Base::Empty => Files::new(),
            Base::Commit(commit) => files[commit].clone(),
            Base::Merged(sides) => {
                let sides = sides
                    .as_ref()
                    .as_ref()
                    .map(|side| self.files_of(side, files))
                    .all_ok()?;
                let fates =
                    self.consult(|later| merge_store(sides.as_ref(), later, &Markers::default()))?;
                // As in git, where the ancestors disagree the sides must have settled that alike.
                let content = |(name, fate): (String, Fate)| match fate {
                    Fate::Kept(content) | Fate::Conflict(Some(content)) => Some((name, content)),
                    Fate::Removed => None,
                    Fate::Conflict(None) | Fate::Disputed(_) => {
                        sides.base.get(&name).map(|content| (name, content.clone()))
                    }
                };
                fates.into_iter().filter_map(content).collect()
            }
        })
    }

    /// The block that the merged facts give.
    pub fn block(&self) -> Result<String> {
        let MergedStore {
            settings,
            fates,
            untouched,
            ..
        } = self.merge(&Markers::default())?;
        let any_tree = self.objects.tree_of(self.sides.ours.commits()[0])?;
        let mut files =
            Snapshot::with_settings(self.repo, self.objects, any_tree, settings.clone())
                .fact_files(untouched)?;
        for (name, fate) in fates {
            if let Fate::Kept(content) | Fate::Disputed(content) = fate {
                files.push(FactFile::new(name, Scope::Shared, Ok::<_, Error>(&content)));
            }
        }
        Ok(block::render_store(&Store::new(files), settings.map)
            .layout
            .to_string())
    }
}
