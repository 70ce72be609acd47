//! Every version of every file in a set of commits, with each shared tree read once.

use rustc_hash::{FxHashMap, FxHashSet};

use super::code::file_name;
use super::judge::Site;
use crate::git::{Mode, Oid};

#[derive(Default)]
pub struct Inventory {
    /// The blobs that each path has held.
    pub versions: FxHashMap<String, FxHashSet<Oid>>,
    /// Paths by their last component.
    by_name: FxHashMap<String, Vec<String>>,
    /// The trees that have been read, by their path, and whether this clone has all of each.
    trees: FxHashMap<String, FxHashMap<Oid, bool>>,
}

impl Inventory {
    /// Takes in a commit. Returns whether this clone has all of its trees.
    pub fn add(&mut self, site: &Site, commit: Oid) -> bool {
        site.objects.tree_of(commit).is_ok_and(|tree| self.add_tree(site, &mut String::new(), tree))
    }

    /// `path` is the tree's, with its final slash.
    fn add_tree(&mut self, site: &Site, path: &mut String, tree: Oid) -> bool {
        if let Some(&whole) = self.trees.get(path).and_then(|trees| trees.get(&tree)) {
            return whole;
        }
        let length = path.len();
        let mut whole = true;
        let read = site.objects.each_entry(tree, |name, entry| {
            path.push_str(name);
            if entry.mode == Mode::Directory && *path != site.settings.dir {
                path.push('/');
                whole &= self.add_tree(site, path, entry.oid);
            } else if entry.mode.is_file() {
                self.add_file(path, entry.oid);
            }
            path.truncate(length);
        });
        whole &= read.is_ok();
        self.trees.entry(path.clone()).or_default().insert(tree, whole);
        whole
    }

    fn add_file(&mut self, path: &str, blob: Oid) {
        if let Some(blobs) = self.versions.get_mut(path) {
            blobs.insert(blob);
        } else {
            self.versions.insert(path.into(), FxHashSet::from_iter([blob]));
            self.by_name.entry(file_name(path).into()).or_default().push(path.into());
        }
    }

    /// The paths, in any of the commits, whose last components are `suffix`.
    pub fn ending_with<'a>(&'a self, suffix: &'a str) -> impl Iterator<Item = &'a String> {
        self.by_name
            .get(file_name(suffix))
            .into_iter()
            .flatten()
            .filter(move |path| crate::fact::names::ends_with(path, suffix))
    }
}
