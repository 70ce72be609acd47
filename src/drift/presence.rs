//! Whether a name is in the code now, and where it was before.

use rustc_hash::{FxHashMap, FxHashSet};

use super::code;
use super::inventory::Inventory;
use super::judge::{Judge, Site, read_text};
use super::memo::key;
use crate::git::{Change, Entry, Oid, Unreadable};
use crate::parallel;

/// How many files are read between two looks at whether everything has been found.
const BATCH: usize = 512;
const BLOBS_PER_THREAD: usize = 32;

/// Was `name` in the code at `commit`? The `likely` files are read first.
pub struct Question<'a> {
    pub commit: Oid,
    pub name: &'a str,
    pub likely: Vec<String>,
}

/// The `wanted` names in each of `blobs`.
fn scan<'a>(
    site: &Site,
    blobs: &[Oid],
    wanted: &FxHashSet<&'a str>,
) -> Vec<Result<Vec<&'a str>, Unreadable>> {
    let by_bytes: FxHashMap<&[u8], &str> =
        wanted.iter().map(|name| (name.as_bytes(), *name)).collect();
    // Most words can be told from every wanted name by their length and first byte alone.
    let mut lengths = [0_u64; 256];
    by_bytes
        .keys()
        .for_each(|name| lengths[usize::from(name[0])] |= 1 << name.len().min(63));
    let repo = site.repo;
    parallel::chunks(blobs, BLOBS_PER_THREAD, |blobs| {
        let objects = repo.objects();
        let in_blob = |&blob: &Oid| {
            let content = read_text(
                objects.as_ref().map_err(|_| Unreadable::Absent(blob))?,
                blob,
            )?
            .unwrap_or_default();
            let mut found = Vec::new();
            code::each_word(&content, |word| {
                if word.first().is_some_and(|&first| {
                    lengths[usize::from(first)] & (1 << word.len().min(63)) != 0
                }) {
                    found.extend(by_bytes.get(word));
                }
            });
            found.sort_unstable();
            found.dedup();
            Ok(found)
        };
        blobs.iter().map(in_blob).collect()
    })
}

/// The code blobs on one side of `changes`.
pub fn code_blobs(
    site: &Site,
    changes: &[Change],
    side: impl Fn(&Change) -> Option<Entry>,
) -> Vec<Oid> {
    let in_code = changes
        .iter()
        .filter(|change| crate::code::is_code(&change.path, site.settings));
    in_code
        .filter_map(side)
        .filter(|entry| entry.mode.is_file())
        .map(|entry| entry.oid)
        .collect()
}

impl Judge<'_> {
    /// Corrects what is known about names and paths in the tree `seen` by reading only the files that differ now.
    pub fn catch_up(&mut self, seen: Oid) {
        let site = self.site;
        let known = std::mem::take(&mut self.memo.present);
        let Ok(changes) = site
            .objects
            .diff(Some(seen), Some(site.tree), &site.settings.dir)
        else {
            return self.memo.entries.clear();
        };
        changes
            .iter()
            .flat_map(Change::paths)
            .for_each(|path| _ = self.memo.entries.remove(path));
        // The comparison passes over the store, but a directory above it changes with it.
        self.memo
            .entries
            .retain(|path, _| !crate::path::is_within(&site.settings.dir, path));
        let corrected = || {
            let wanted: FxHashSet<&str> = known.keys().map(String::as_str).collect();
            let names =
                |side: fn(&Change) -> Option<Entry>| -> Result<FxHashSet<String>, Unreadable> {
                    let found = scan(site, &code_blobs(site, &changes, side), &wanted)
                        .into_iter()
                        .collect::<Result<Vec<_>, _>>()?;
                    Ok(found.into_iter().flatten().map(String::from).collect())
                };
            Ok::<_, Unreadable>((names(|change| change.old)?, names(|change| change.new)?))
        };
        if let Ok((left, arrived)) = corrected() {
            self.memo.present = known;
            left.iter()
                .for_each(|name| _ = self.memo.present.remove(name));
            self.memo
                .present
                .extend(arrived.into_iter().map(|name| (name, true)));
        }
    }

    /// Settles whether each of `names` is in the code now. One stays unsettled if files are missing.
    pub fn look_for<'n>(&mut self, names: impl Iterator<Item = &'n str>, likely: &FxHashSet<&str>) {
        let site = self.site;
        let mut wanted: FxHashSet<&str> = names
            .filter(|name| !self.memo.present.contains_key(*name))
            .collect();
        let Some(Ok(files)) = (!wanted.is_empty()).then(|| site.files()) else {
            return;
        };
        let in_code = files.iter().filter(|(path, entry)| {
            entry.mode.is_file() && crate::code::is_code(path, site.settings)
        });
        let (first, rest): (Vec<_>, Vec<_>) =
            in_code.partition(|(path, _)| likely.contains(path.as_str()));
        let mut whole = true;
        for batch in first.chunks(BATCH).chain(rest.chunks(BATCH)) {
            for found in scan(
                site,
                &batch.iter().map(|(_, entry)| entry.oid).collect::<Vec<_>>(),
                &wanted,
            ) {
                whole &= found.is_ok();
                self.memo.present.extend(
                    found
                        .into_iter()
                        .flatten()
                        .filter(|name| wanted.remove(name))
                        .map(|name| (name.into(), true)),
                );
            }
            if wanted.is_empty() {
                return;
            }
        }
        self.memo.present.extend(
            wanted
                .into_iter()
                .filter(|_| whole)
                .map(|name| (name.into(), false)),
        );
    }

    /// Answers each question, about a name that is not in the code now, with a file that held it.
    pub fn witnesses(&mut self, questions: &[Question]) -> Vec<Result<Option<String>, Unreadable>> {
        let site = self.site;
        let memo_key =
            |question: &Question| key((question.commit, question.name, &question.likely));
        let mut open = Vec::new();
        for question in questions
            .iter()
            .filter(|question| !self.memo.witnesses.contains_key(&memo_key(question)))
            .collect::<Vec<_>>()
        {
            let holds = |path: &&String| {
                crate::code::is_code(path, site.settings)
                    && site.holds(question.commit, path, Some(question.name)) == Ok(true)
            };
            match question.likely.iter().find(holds) {
                Some(path) => drop(
                    self.memo
                        .witnesses
                        .insert(memo_key(question), Some(path.clone())),
                ),
                None => open.push(question),
            }
        }
        if !open.is_empty() {
            let mut inventory = Inventory::default();
            inventory.add(site, open.iter().map(|question| question.commit));
            let (holders, unread) = holders(
                site,
                &inventory,
                &open.iter().map(|question| question.name).collect(),
            );
            for question in open {
                let whole = inventory.is_whole(question.commit);
                let Ok(tree) = site.objects.tree_of(question.commit) else {
                    continue;
                };
                let is_there = |(path, blobs): &&(String, FxHashSet<Oid>)| matches!(site.objects.lookup(tree, path), Ok(Some(entry)) if blobs.contains(&entry.oid));
                let witness = holders
                    .get(question.name)
                    .into_iter()
                    .flatten()
                    .find(is_there)
                    .map(|(path, _)| path.clone());
                if witness.is_some() || (whole && !unread.iter().any(|file| is_there(&file))) {
                    self.memo.witnesses.insert(memo_key(question), witness);
                }
            }
        }
        questions
            .iter()
            .map(|question| {
                self.memo
                    .witnesses
                    .get(&memo_key(question))
                    .cloned()
                    .ok_or(Unreadable::Absent(question.commit))
            })
            .collect()
    }
}

/// Paths, each with some of its blobs.
type Versions = Vec<(String, FxHashSet<Oid>)>;

/// The versions in `inventory` that hold each of `names`, and those that this clone lacks.
fn holders<'n>(
    site: &Site,
    inventory: &Inventory,
    names: &FxHashSet<&'n str>,
) -> (FxHashMap<&'n str, Versions>, Versions) {
    let mut paths: Vec<_> = inventory
        .versions
        .iter()
        .filter(|(path, _)| crate::code::is_code(path, site.settings))
        .collect();
    // A definition says more than its tests.
    paths.sort_by_cached_key(|&(path, _)| (path.contains("test") || path.contains("spec"), path));
    let mut files: Vec<(&String, Oid)> = Vec::new();
    for (path, blobs) in paths {
        // What is still in the tree can't hold a name that the tree lacks.
        let current = site.entry(path).ok().flatten().map(|entry| entry.oid);
        files.extend(
            blobs
                .iter()
                .filter(|&&blob| Some(blob) != current)
                .map(|&blob| (path, blob)),
        );
    }

    let (mut holders, mut unread): (FxHashMap<&str, Versions>, Versions) = Default::default();
    let found = scan(
        site,
        &files.iter().map(|(_, blob)| *blob).collect::<Vec<_>>(),
        names,
    );
    for ((path, blob), found) in files.into_iter().zip(found) {
        let note =
            |versions: &mut Versions| match versions.last_mut().filter(|(last, _)| last == path) {
                Some((_, blobs)) => _ = blobs.insert(blob),
                None => versions.push((path.clone(), FxHashSet::from_iter([blob]))),
            };
        match found {
            Ok(names) => names
                .into_iter()
                .for_each(|name| note(holders.entry(name).or_default())),
            Err(_) => note(&mut unread),
        }
    }
    (holders, unread)
}
