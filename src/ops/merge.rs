//! Merges the stores of commits in memory, for the driver and for `resolve`.

use std::cmp::Ordering;
use std::collections::{BTreeMap, BTreeSet};

use crate::config::{self, Settings};
use crate::error::{Error, Result};
use crate::git::{self, Entry, Incoming, Objects, Oid, Repo};
use crate::merge::{self, Fate, Files, Markers, Merged, Sides};
use crate::store::{FactFile, Scope, Snapshot, Store};
use crate::{limits, text};

/// How to write conflicts here. `labels` are git's own, where it gives them.
pub fn markers(repo: Option<&Repo>, size: usize, labels: Sides<Option<&str>>) -> Markers {
    let style = repo.and_then(|repo| repo.config().ok()?.get("merge.conflictStyle"));
    let default = Markers::default().labels;
    let labels = labels
        .transpose()
        .map_or(default, |labels| labels.map(text::one_line));
    Markers {
        size,
        labels,
        with_base: style.is_some_and(|style| style.ends_with("diff3")),
    }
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

/// Orders two commit names by history, for `verified:`.
pub fn later(repo: &Repo, objects: &Objects, one: &str, other: &str) -> Ordering {
    let Some((one, other)) = objects.commit_named(one).zip(objects.commit_named(other)) else {
        return Ordering::Equal;
    };
    repo.is_ancestor(other.oid, one.oid)
        .cmp(&repo.is_ancestor(one.oid, other.oid))
        .then(one.committed.cmp(&other.committed))
}

/// What a merge starts from. With several common ancestors it is their own merge.
enum Base {
    Empty,
    Commit(Oid),
    Merged(Box<Sides<Base>>),
}

impl Base {
    fn of(repo: &Repo, one: Oid, others: &[Oid]) -> Self {
        let ancestors = repo.merge_bases(one, others);
        let Some(&first) = ancestors.first() else {
            return Self::Empty;
        };
        ancestors
            .iter()
            .enumerate()
            .skip(1)
            .fold(Self::Commit(first), |ours, (index, &next)| {
                Self::Merged(Box::new(Sides {
                    base: Self::of(repo, next, &ancestors[..index]),
                    ours,
                    theirs: Self::Commit(next),
                }))
            })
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
    pub fn new(repo: &'a Repo, objects: &'a Objects, head: Oid, incoming: Incoming) -> Self {
        let (base, theirs) = match incoming {
            Incoming::Merge(theirs) => (Base::of(repo, head, &[theirs]), theirs),
            Incoming::Change { base, theirs } => (base.map_or(Base::Empty, Base::Commit), theirs),
        };
        let sides = Sides {
            base,
            ours: Base::Commit(head),
            theirs: Base::Commit(theirs),
        };
        Self {
            repo,
            objects,
            head,
            incoming,
            sides,
        }
    }

    /// The integration for which git has handed the driver these `files` of `path`, if it can be found.
    pub fn under_way(
        repo: &'a Repo,
        objects: &'a Objects,
        path: &str,
        files: Sides<&str>,
        markers: &Markers,
    ) -> Option<Self> {
        let (head, labels) = (
            repo.head?,
            [markers.labels.theirs.as_str(), markers.labels.base.as_str()],
        );
        let same = |found: &Option<String>, given: &str| {
            found
                .as_ref()
                .is_none_or(|found| text::clean(found) == text::clean(given))
        };
        let is_confirmed = |guess: &Self| {
            guess.file(path).is_ok_and(|found| {
                same(&found.ours, files.ours)
                    && same(&found.theirs, files.theirs)
                    && same(&found.base, files.base)
            })
        };
        let guesses = repo.incoming_guesses(objects, &labels).into_iter();
        guesses
            .map(|guess| Self::new(repo, objects, head, guess))
            .find(is_confirmed)
    }

    /// Merges a fact that conflicts once more, from the last version that both sides have had. A squash or a
    /// pick copies a version without its history, and so leaves git with an older base, or none.
    pub fn merge_from_shared(&self, path: &str, ours: &str, theirs: &str) -> Option<String> {
        let base = match self.incoming {
            Incoming::Merge(tip) => self
                .objects
                .text(self.last_shared(path, tip)?.1, limits::FACT_FILE)
                .ok()?
                .ok()?,
            // Our side has this commit's version already, or one that the branch goes on to.
            Incoming::Change {
                theirs: replayed, ..
            } => {
                let (commit, _) = self.last_shared(path, self.repo.rebased_tip()?)?;
                self.repo
                    .is_ancestor(replayed, commit)
                    .then(|| theirs.to_owned())?
            }
        };
        let later = |one: &str, other: &str| later(self.repo, self.objects, one, other);
        let merged = merge::merge_fact(
            Sides {
                base: &base,
                ours,
                theirs,
            },
            &later,
            &Markers::default(),
        )?;
        merged.clean.then_some(merged.text)
    }

    /// The newest blob that HEAD and `tip` have each had at `path` since they parted, with the commit that gave
    /// it to `tip`. `None` if they had such blobs in different orders, as after a revert.
    fn last_shared(&self, path: &str, tip: Oid) -> Option<(Oid, Oid)> {
        let versions = |side: Oid, other: Oid| {
            let log = self
                .repo
                .changes_under(&format!("{other}..{side}"), &[path])
                .unwrap_or_default();
            log.iter()
                .filter_map(|logged| Some((logged.commit, logged.changes.first()?.new?)))
                .collect::<Vec<_>>()
        };
        let (ours, theirs) = (versions(self.head, tip), versions(tip, self.head));
        let [by_us, by_them] = [(&ours, &theirs), (&theirs, &ours)].map(|(own, other)| {
            own.iter()
                .find(|(_, blob)| other.iter().any(|(_, known)| known == blob))
                .copied()
        });
        by_them.filter(|(_, blob)| by_us.is_some_and(|(_, own)| own == *blob))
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
            content => Settings::parse(&self.repo.root, content),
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
        let sides = self.sides.as_ref().map(|side| self.files_of(side, &files));
        let mut fates = merge::merge_store(
            sides.as_ref(),
            &|one, other| later(self.repo, self.objects, one, other),
            markers,
        );
        let settings = self.settings()?;
        for (name, fate) in fates
            .iter_mut()
            .filter(|(_, fate)| matches!(fate, Fate::Conflict(Some(_))))
        {
            if let Some((ours, theirs)) = sides.ours.get(name).zip(sides.theirs.get(name))
                && let Some(merged) = self.merge_from_shared(&settings.in_store(name), ours, theirs)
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

    fn files_of(&self, side: &Base, files: &BTreeMap<Oid, Files>) -> Files {
        match side {
            Base::Empty => Files::new(),
            Base::Commit(commit) => files.get(commit).cloned().unwrap_or_default(),
            Base::Merged(sides) => {
                let sides = sides
                    .as_ref()
                    .as_ref()
                    .map(|side| self.files_of(side, files));
                let fates = merge::merge_store(
                    sides.as_ref(),
                    &|one, other| later(self.repo, self.objects, one, other),
                    &Markers::default(),
                );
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
        }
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
        Ok(Store::new(files).render(settings.map).layout.to_string())
    }
}
