//! Merges the stores of commits in memory, for the driver and for `resolve`.

use std::cmp::Ordering;
use std::collections::{BTreeMap, BTreeSet};

use crate::config::{self, Settings};
use crate::error::{Error, Result};
use crate::git::{self, Entry, Incoming, Objects, Oid, Repo};
use crate::merge::{self, Fate, Files, Markers, Merged, Sides};
use crate::store::{FactFile, Scope, Snapshot, Store};

/// How to write conflicts here. `labels` are git's own, where it gives them.
pub fn markers(repo: Option<&Repo>, size: usize, labels: Sides<Option<&str>>) -> Markers {
    let style = repo.and_then(|repo| repo.config().ok()?.get("merge.conflictStyle"));
    let default = Markers::default().labels;
    let labels = labels.transpose().map_or(default, |labels| labels.map(crate::text::one_line));
    Markers { size, labels, with_base: style.is_some_and(|style| style.ends_with("diff3")) }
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
    let Some((one, other)) = objects.commit_named(one).zip(objects.commit_named(other)) else { return Ordering::Equal };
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
        let Some(&first) = ancestors.first() else { return Self::Empty };
        ancestors.iter().enumerate().skip(1).fold(Self::Commit(first), |ours, (index, &next)| {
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
            Self::Merged(sides) => sides.as_ref().as_ref().map(Self::commits).in_git_order().concat(),
        }
    }
}

/// Two commits and their base.
pub struct Integration<'a> {
    repo: &'a Repo,
    objects: &'a Objects,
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
        Self { repo, objects, sides: Sides { base, ours: Base::Commit(head), theirs: Base::Commit(theirs) } }
    }

    /// The text of `path` on each side, empty where there is none. `None` for a base that is itself a merge.
    pub fn file(&self, path: &str) -> Result<Sides<Option<String>>> {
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
        Ok(Sides { base: read(&self.sides.base)?, ours: read(&self.sides.ours)?, theirs: read(&self.sides.theirs)? })
    }

    fn settings(&self) -> Result<Settings> {
        let files = self.file(config::FILE)?.map(Option::unwrap_or_default);
        let files = files.as_ref().map(String::as_str);
        let merged = files.trivial().map_or_else(
            || merge_text(files, &Markers::default()),
            |text| Ok(Merged { text: text.into(), clean: true }),
        )?;
        match if merged.clean { &merged.text } else { files.ours } {
            "" => Ok(Settings::default()),
            content => Settings::parse(&self.repo.root, content),
        }
    }

    pub fn merge(&self, markers: &Markers) -> Result<MergedStore> {
        let mut listings: BTreeMap<Oid, BTreeMap<String, Entry>> = BTreeMap::new();
        for commit in self.sides.as_ref().map(Base::commits).in_git_order().concat() {
            let entries = Snapshot::of_commit(self.repo, self.objects, commit)?.fact_entries()?;
            let by_name =
                entries.into_iter().filter_map(|(path, entry)| Some((path.rsplit_once('/')?.1.to_owned(), entry)));
            listings.insert(commit, by_name.collect());
        }
        let is_untouched =
            |(name, entry): &(&String, &Entry)| listings.values().all(|listing| listing.get(*name) == Some(entry));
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
            let differing = listing.iter().filter(|(name, entry)| !same.contains(name) && entry.mode.is_file());
            // What is not text is no fact, and stays git's business.
            let texts = differing.filter_map(|(name, entry)| {
                self.objects
                    .text(entry.oid, crate::limits::FACT_FILE)
                    .map(|text| Some((name.clone(), text.ok()?)))
                    .transpose()
            });
            files.insert(*commit, texts.collect::<Result<_, _>>()?);
        }
        let sides = self.sides.as_ref().map(|side| self.files_of(side, &files));
        let fates =
            merge::merge_store(sides.as_ref(), &|one, other| later(self.repo, self.objects, one, other), markers);
        Ok(MergedStore { settings: self.settings()?, sides, fates, untouched })
    }

    fn files_of(&self, side: &Base, files: &BTreeMap<Oid, Files>) -> Files {
        match side {
            Base::Empty => Files::new(),
            Base::Commit(commit) => files.get(commit).cloned().unwrap_or_default(),
            Base::Merged(sides) => {
                let sides = sides.as_ref().as_ref().map(|side| self.files_of(side, files));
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
        let MergedStore { settings, fates, untouched, .. } = self.merge(&Markers::default())?;
        let any_tree = self.objects.tree_of(self.sides.ours.commits()[0])?;
        let mut files =
            Snapshot::with_settings(self.repo, self.objects, any_tree, settings.clone()).fact_files(untouched)?;
        for (name, fate) in fates {
            if let Fate::Kept(content) | Fate::Disputed(content) = fate {
                files.push(FactFile::new(name, Scope::Shared, Ok::<_, Error>(&content)));
            }
        }
        Ok(Store::new(files).render(settings.map).layout.to_string())
    }
}
