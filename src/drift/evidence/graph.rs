//! The shape of the tip's history, read only as far as it is asked for.

use std::cell::RefCell;
use std::collections::BTreeSet;
use std::rc::Rc;

use rustc_hash::{FxHashMap, FxHashSet};

use super::site::Site;
use crate::error::Result;
use crate::git::Oid;
use crate::time::Timestamp;

/// How much older than its parent a commit may claim to be, by a wrong clock.
const SKEW_SECONDS: i64 = 24 * 60 * 60;

pub struct Node {
    pub commit: Oid,
    pub committed: Timestamp,
    /// None at a shallow clone's boundary.
    pub parents: Vec<Oid>,
}

pub struct Graph<'a> {
    site: &'a Site<'a>,
    nodes: RefCell<FxHashMap<Oid, Rc<Node>>>,
    /// The tip and its first parents.
    mainline: RefCell<Vec<Rc<Node>>>,
}

impl<'a> Graph<'a> {
    pub fn new(site: &'a Site<'a>) -> Self {
        Self {
            site,
            nodes: RefCell::default(),
            mainline: RefCell::default(),
        }
    }

    pub fn node(&self, commit: Oid) -> Result<Rc<Node>> {
        if let Some(node) = self.nodes.borrow().get(&commit) {
            return Ok(Rc::clone(node));
        }
        let mut read = self.site.objects.commit(commit)?;
        if self.site.boundary.contains(&commit) {
            read.parents.clear();
        }
        let node = Rc::new(Node {
            commit,
            committed: read.committed,
            parents: read.parents,
        });
        self.nodes.borrow_mut().insert(commit, Rc::clone(&node));
        Ok(node)
    }

    /// The commit `depth` first parents below the tip. `None` past the first commit.
    pub fn mainline(&self, depth: usize) -> Result<Option<Rc<Node>>> {
        let mut mainline = self.mainline.borrow_mut();
        while mainline.len() <= depth {
            let next = match mainline.last() {
                Some(last) => last.parents.first().copied(),
                None => Some(self.site.tip),
            };
            let Some(next) = next else { return Ok(None) };
            mainline.push(self.node(next)?);
        }
        Ok(Some(Rc::clone(&mainline[depth])))
    }

    /// The commit that was the tip at `time`.
    pub fn commit_at(&self, time: Timestamp) -> Result<Option<Oid>> {
        let mut depth = 0;
        while let Some(node) = self.mainline(depth)? {
            if node.committed <= time {
                return Ok(Some(node.commit));
            }
            depth += 1;
        }
        Ok(None)
    }

    /// The mainline from the commit at which `commit` joined it, up to the tip. That is `commit` itself or
    /// the merge that brought it. Empty if wrong dates hide the way.
    pub fn since_landing(&self, commit: Oid) -> Result<Vec<Oid>> {
        let earliest = self.node(commit)?.committed.seconds() - SKEW_SECONDS;
        let mut line = Vec::new();
        while let Some(node) = self.mainline(line.len())?
            && node.committed.seconds() >= earliest
        {
            line.push(node.commit);
            if node.commit == commit {
                break;
            }
        }
        line.reverse();
        // The search stops at the landing, so it ends there again on any line that has both its ends.
        let question = ("landing", commit, line.first().copied());
        let known: Option<Oid> = self.site.recall(question);
        if let Some(at) = line.iter().position(|&step| Some(step) == known) {
            return Ok(line.split_off(at));
        }
        let mut seen = FxHashSet::default();
        for at in 0..line.len() {
            if self.reaches(line[at], commit, earliest, &mut seen)? {
                self.site.keep(question, &line[at]);
                return Ok(line.split_off(at));
            }
        }
        Ok(Vec::new())
    }

    /// The mainline commit from which the branch of `commit` last took anything, if that is near.
    /// `git merge-base` would walk all history to find that a merged subtree has none.
    pub fn fork_of(&self, commit: Oid) -> Result<Option<Oid>> {
        const MOST_COMMITS: usize = 500;
        let mut pending = BTreeSet::from([(self.node(commit)?.committed, commit)]);
        let (mut seen, mut on_mainline) = (FxHashSet::default(), FxHashSet::default());
        while seen.len() < MOST_COMMITS
            && let Some((time, newest)) = pending.pop_last()
        {
            while !on_mainline.contains(&newest)
                && let Some(node) = self.mainline(on_mainline.len())?
                && node.committed.seconds() >= time.seconds() - SKEW_SECONDS
            {
                on_mainline.insert(node.commit);
            }
            if on_mainline.contains(&newest) {
                return Ok(Some(newest));
            }
            for &parent in &self.node(newest)?.parents {
                if seen.insert(parent) {
                    pending.insert((self.node(parent)?.committed, parent));
                }
            }
        }
        Ok(None)
    }

    /// Whether `start` leads to `wanted` through commits that are neither `seen` nor older than `earliest`.
    fn reaches(
        &self,
        start: Oid,
        wanted: Oid,
        earliest: i64,
        seen: &mut FxHashSet<Oid>,
    ) -> Result<bool> {
        let mut pending = vec![start];
        while let Some(commit) = pending.pop() {
            if commit == wanted {
                return Ok(true);
            }
            if seen.insert(commit) {
                let node = self.node(commit)?;
                if node.committed.seconds() >= earliest {
                    pending.extend(&node.parents);
                }
            }
        }
        Ok(false)
    }
}
