//! Every version of every file in a set of commits.

use rustc_hash::{FxHashMap, FxHashSet};

use super::judge::Site;
use crate::git::{Mode, Objects, Oid};
use crate::parallel;
use crate::path::file_name;

const COMMITS_PER_THREAD: usize = 8;

#[derive(Default)]
pub struct Inventory {
    /// The blobs that each path has held.
    pub versions: FxHashMap<String, FxHashSet<Oid>>,
    /// Paths by their last component.
    by_name: FxHashMap<String, Vec<String>>,
    /// The commits taken in, and whether this clone has all the trees of each.
    commits: FxHashMap<Oid, bool>,
}

impl Inventory {
    /// Takes in `commits`. Those that are near each other in history should be so in the list.
    pub fn add(&mut self, site: &Site, commits: impl IntoIterator<Item = Oid>) {
        let mut new = Vec::new();
        for commit in commits {
            self.commits.entry(commit).or_insert_with(|| {
                new.push(commit);
                false
            });
        }
        let (repo, skipped) = (site.repo, site.settings.dir.as_str());
        let walk = |commits: &[Oid]| {
            let Some(Ok(objects)) = (!commits.is_empty()).then(|| repo.objects()) else {
                return Vec::new();
            };
            let mut walk = Walk {
                objects: &objects,
                skipped,
                directories: FxHashMap::default(),
                files: Vec::new(),
            };
            let mut is_whole = |commit| {
                objects
                    .tree_of(commit)
                    .is_ok_and(|tree| walk.tree(String::new(), tree))
            };
            let commits: Vec<(Oid, bool)> = commits
                .iter()
                .map(|&commit| (commit, is_whole(commit)))
                .collect();
            vec![(commits, walk.files)]
        };
        for (commits, files) in parallel::chunks(&new, COMMITS_PER_THREAD, walk) {
            self.commits.extend(commits);
            for (path, blob) in files {
                let blobs = self.versions.entry(path).or_insert_with_key(|path| {
                    self.by_name
                        .entry(file_name(path).into())
                        .or_default()
                        .push(path.clone());
                    FxHashSet::default()
                });
                blobs.insert(blob);
            }
        }
    }

    /// Whether `commit` has been taken in with all of its files.
    pub fn is_whole(&self, commit: Oid) -> bool {
        self.commits.get(&commit) == Some(&true)
    }

    /// The paths, in any of the commits, whose last components are `suffix`.
    pub fn ending_with<'a>(&'a self, suffix: &'a str) -> impl Iterator<Item = &'a String> {
        let named_alike = self.by_name.get(file_name(suffix)).into_iter().flatten();
        named_alike.filter(move |path| crate::path::ends_with(path, suffix))
    }
}

/// One thread's share of the work.
struct Walk<'a> {
    objects: &'a Objects,
    skipped: &'a str,
    /// By path with its final slash: the entries last read there, each as a hash of its name with its object.
    directories: FxHashMap<String, Vec<(u64, Oid)>>,
    files: Vec<(String, Oid)>,
}

impl Walk<'_> {
    /// Notes the files that differ from the last tree at `path`. Returns whether this clone has all of `tree`.
    fn tree(&mut self, path: String, tree: Oid) -> bool {
        let before = self.directories.remove(&path).unwrap_or_default();
        let (mut entries, mut whole) = (Vec::with_capacity(before.len()), true);
        let read = self.objects.each_entry(tree, |name, entry| {
            let named = (xxhash_rust::xxh3::xxh3_64(name.as_bytes()), entry.oid);
            let is_new = before.binary_search(&named).is_err();
            entries.push(named);
            if is_new && entry.mode.is_file() {
                self.files.push((format!("{path}{name}"), entry.oid));
            } else if is_new
                && entry.mode == Mode::Directory
                && self.skipped.strip_prefix(&path) != Some(name)
            {
                whole &= self.tree(format!("{path}{name}/"), entry.oid);
            }
        });
        whole &= read.is_ok();
        entries.sort_unstable();
        self.directories.extend(whole.then_some((path, entries)));
        whole
    }
}
