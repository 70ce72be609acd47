//! Compares each claim's evidence at its baseline with the code now.

use std::cell::{OnceCell, RefCell};

use rustc_hash::{FxHashMap, FxHashSet};

use super::baseline::{Baseline, Standing};
use super::cited::Citations;
use super::inventory::Inventory;
use super::memo::{self, Memo};
use super::presence::Question;
use super::{Reason, Removal, code, mentions};
use crate::config::Settings;
use crate::error::Result;
use crate::fact::Source;
use crate::git::{Entry, Mainline, Objects, Oid, Repo, Unreadable, Walk};
use crate::time::Timestamp;

/// How far back a rebase or a squash is taken to have carried a fact.
const MOST_COMMITS_CARRIED: usize = 2000;

/// The code that claims are checked against: a tree, and the history that leads to it.
pub struct Site<'a> {
    pub repo: &'a Repo,
    pub objects: &'a Objects,
    pub settings: &'a Settings,
    pub tip: Oid,
    /// The tip's own tree, or the staged one.
    pub tree: Oid,
    /// See [`memo::setting_key`].
    pub setting: u64,
    files: OnceCell<Result<Vec<(String, Entry)>, Unreadable>>,
    mainline: RefCell<Option<Mainline>>,
    dropped: RefCell<FxHashMap<Oid, Option<Vec<Oid>>>>,
}

impl<'a> Site<'a> {
    pub fn new(
        repo: &'a Repo,
        objects: &'a Objects,
        settings: &'a Settings,
        tip: Oid,
        tree: Oid,
    ) -> Self {
        let setting = memo::setting_key(repo, settings);
        Self {
            repo,
            objects,
            settings,
            tip,
            tree,
            setting,
            files: OnceCell::new(),
            mainline: RefCell::default(),
            dropped: RefCell::default(),
        }
    }

    /// Every file outside the store, sorted by path.
    pub fn files(&self) -> Result<&[(String, Entry)], Unreadable> {
        self.files
            .get_or_init(|| self.objects.files(self.tree, &self.settings.dir))
            .as_deref()
            .map_err(|missing| *missing)
    }

    pub fn entry(&self, path: &str) -> Result<Option<Entry>, Unreadable> {
        self.objects.lookup(self.tree, path)
    }

    /// A blob's content, unless it is binary or huge.
    pub fn text(&self, blob: Oid) -> Result<Option<Vec<u8>>, Unreadable> {
        read_text(self.objects, blob)
    }

    /// Whether `commit` has `path`, with `name` in it if one is given.
    pub fn holds(&self, commit: Oid, path: &str, name: Option<&str>) -> Result<bool, Unreadable> {
        Ok(
            match (
                self.objects.lookup(self.objects.tree_of(commit)?, path)?,
                name,
            ) {
                (Some(entry), Some(name)) => {
                    entry.mode.is_file()
                        && self
                            .text(entry.oid)?
                            .is_some_and(|content| code::has_word(&content, name))
                }
                (entry, _) => entry.is_some(),
            },
        )
    }

    /// The commit `depth` first parents below the tip, with its time.
    pub fn mainline_at(&self, depth: usize) -> Option<(Oid, Timestamp)> {
        let mut mainline = self.mainline.borrow_mut();
        if mainline.is_none() {
            *mainline = self.repo.mainline(self.tip).ok();
        }
        mainline.as_mut()?.at(depth).ok()?
    }

    /// The commit that was the tip at `time`.
    pub fn commit_at(&self, time: Timestamp) -> Result<Option<Oid>> {
        if self.objects.commit(self.tip)?.committed <= time {
            return Ok(Some(self.tip));
        }
        Ok((0..)
            .map_while(|depth| self.mainline_at(depth))
            .find(|(_, committed)| *committed <= time)
            .map(|(commit, _)| commit))
    }

    /// The files, with their directories, that any commit after `earlier` changed.
    /// `None` if the tip does not descend from it, or is too far on for this to be quick.
    fn touched_since(&self, earlier: Oid) -> Option<FxHashSet<String>> {
        const MOST_COMMITS: usize = 200;
        let is_child = self.objects.commit(self.tip).ok()?.parents == [earlier];
        let listed = || {
            self.repo
                .commits(&Walk::between(earlier, self.tip).at_most(MOST_COMMITS))
                .ok()
        };
        let commits = if is_child {
            vec![self.tip]
        } else {
            self.dropped_since(earlier)
                .filter(Vec::is_empty)
                .and_then(|_| listed())?
        };
        let mut touched = FxHashSet::default();
        for &commit in (commits.len() < MOST_COMMITS).then_some(&commits)? {
            for change in self
                .objects
                .changes_of(&self.objects.commit(commit).ok()?, &self.settings.dir)
                .ok()?
            {
                touched.extend(change.paths().map(String::from));
            }
        }
        Some(touched)
    }

    /// The commits that `earlier` had in its history and the tip has not. `None` if `earlier` is gone.
    pub fn dropped_since(&self, earlier: Oid) -> Option<Vec<Oid>> {
        let find = || {
            let is_parent = self
                .objects
                .commit(self.tip)
                .is_ok_and(|tip| tip.parents.contains(&earlier));
            if earlier == self.tip || is_parent {
                Some(Vec::new())
            } else {
                self.repo.commits(&Walk::between(self.tip, earlier)).ok()
            }
        };
        self.dropped
            .borrow_mut()
            .entry(earlier)
            .or_insert_with(find)
            .clone()
    }
}

pub fn read_text(objects: &Objects, blob: Oid) -> Result<Option<Vec<u8>>, Unreadable> {
    if objects.size(blob)? > code::LARGEST_FILE {
        return Ok(None);
    }
    Ok(Some(objects.blob(blob)?).filter(|content| code::is_text(content)))
}

/// A fact, or a paragraph of a document.
pub struct Claim<'a> {
    pub text: &'a str,
    pub sources: &'a [Source],
    pub standing: Standing,
}

pub struct Judge<'a> {
    pub site: &'a Site<'a>,
    pub memo: Memo,
    pub inventory: Inventory,
}

/// A claim that has a baseline, while it is being judged.
struct Case<'a> {
    baseline: &'a Baseline,
    /// The commit that was current when the text was written, if a rebase or a squash carried it past others.
    carried_from: Option<Oid>,
    cited: Vec<String>,
    /// Paths that neither the baseline nor the code now has.
    awaited: Vec<String>,
    names: Vec<&'a str>,
    reasons: Vec<Reason>,
}

/// The reasons to doubt each claim.
pub fn judge(site: &Site, claims: &[Claim]) -> Result<Vec<Vec<Reason>>> {
    let mut judge = Judge {
        site,
        memo: Memo::load(site),
        inventory: Inventory::default(),
    };
    if let Some((tree, tip)) = judge.memo.seen.replace((site.tree, site.tip)) {
        if tree != site.tree {
            judge.catch_up(tree);
        }
        if tip != site.tip && !(judge.memo.traces.is_empty() && judge.memo.arrivals.is_empty()) {
            // What has come back to a file can go again, in another commit.
            let touched = site.touched_since(tip);
            let is_untouched = |path: &String| {
                touched
                    .as_ref()
                    .is_some_and(|touched| !touched.contains(path))
            };
            judge.memo.traces.retain(|_, (path, _)| is_untouched(path));
            judge
                .memo
                .arrivals
                .retain(|_, (path, _)| is_untouched(path));
        }
    }
    judge.prepare_suffixes(claims.iter().filter_map(|claim| match &claim.standing {
        Standing::Since(baseline) if baseline.commit != site.tip => Some((claim, baseline.commit)),
        _ => None,
    }));
    let texts: Vec<&str> = claims.iter().map(|claim| claim.text).collect();
    let names = crate::parallel::chunks(&texts, 200, |texts| {
        texts
            .iter()
            .map(|text| mentions::identifiers(text))
            .collect()
    });
    let mut cases: Vec<Option<Case>> = claims
        .iter()
        .zip(names)
        .map(|(claim, names)| judge.open_case(claim, names))
        .collect();
    judge.check_awaited(claims, &mut cases);
    judge.check_names(&mut cases.iter_mut().flatten().collect::<Vec<_>>());
    judge.memo.save(site);

    let verdict = |(claim, case): (&Claim, Option<Case>)| {
        let mut reasons = Vec::new();
        let found = match &claim.standing {
            Standing::Unknown(reason) => vec![reason.clone()],
            _ => case.map(|case| case.reasons).unwrap_or_default(),
        };
        // A text that names the new path as well is about the move.
        let tells_of = |reason: &Reason| matches!(reason, Reason::Moved { cited, to } if [cited, to].iter().all(|path| crate::fact::names::paths(claim.text).any(|named| named == *path)));
        found
            .into_iter()
            .filter(|reason| !tells_of(reason))
            .for_each(|reason| reasons.extend((!reasons.contains(&reason)).then_some(reason)));
        reasons
    };
    Ok(claims.iter().zip(cases).map(verdict).collect())
}

impl Judge<'_> {
    fn open_case<'c>(&mut self, claim: &'c Claim, names: Vec<&'c str>) -> Option<Case<'c>> {
        let Standing::Since(baseline) = &claim.standing else {
            return None;
        };
        let reasons = baseline
            .doubt
            .clone()
            .into_iter()
            .chain(baseline.reverted_by.map(|by| Reason::Reverted { by }))
            .collect();
        let mut case = Case {
            baseline,
            carried_from: self.carried_from(baseline),
            cited: Vec::new(),
            awaited: Vec::new(),
            names: Vec::new(),
            reasons,
        };
        let unchanged = baseline.commit == self.site.tip
            && self.site.objects.tree_of(self.site.tip) == Ok(self.site.tree);
        if !unchanged || case.carried_from.is_some() {
            case.names = names;
            if self.check_paths(claim, &mut case).is_err() {
                case.reasons.push(Reason::ObjectsMissing);
            }
        }
        Some(case)
    }

    fn carried_from(&mut self, baseline: &Baseline) -> Option<Oid> {
        let (objects, written) = (self.site.objects, baseline.written?);
        let find = || {
            let parents = std::iter::successors(objects.commit(baseline.commit).ok(), |commit| {
                objects.commit(*commit.parents.first()?).ok()
            });
            let (depth, commit) = parents
                .enumerate()
                .skip(1)
                .take(MOST_COMMITS_CARRIED)
                .find(|(_, commit)| commit.committed <= written)?;
            (depth > 1).then_some(commit.oid)
        };
        *self
            .memo
            .written_at
            .entry(memo::key((baseline.commit, written)))
            .or_insert_with(find)
    }

    /// Whether the writer knew of a removal: it came with the fact, or had been made by then.
    fn was_known(&self, baseline: &Baseline, removal: Option<&Removal>) -> bool {
        let Some((commit, _)) = removal.and_then(|removal| removal.commit.as_ref()) else {
            return false;
        };
        *commit == baseline.commit
            || self
                .site
                .objects
                .commit(*commit)
                .is_ok_and(|commit| Some(commit.authored) <= baseline.written)
    }

    fn check_paths(&mut self, claim: &Claim, case: &mut Case) -> Result<(), Unreadable> {
        let Citations {
            found: cited,
            absent,
        } = self.cited(claim, case.baseline.commit)?;
        for path in absent {
            case.awaited
                .extend(self.entry(&path)?.is_none().then_some(path));
        }
        case.cited = cited.iter().map(|cited| cited.path.clone()).collect();
        for cited in &cited {
            case.reasons
                .extend(self.fate(cited, case.baseline.commit, &case.names)?);
        }
        if let Some(later) = case.baseline.cited_at {
            for added in self
                .cited(claim, later)?
                .found
                .iter()
                .filter(|new| !cited.iter().any(|old| old.spelled == new.spelled))
            {
                case.reasons.extend(self.fate(added, later, &case.names)?);
            }
        }
        let Some(earlier) = case.carried_from else {
            return Ok(());
        };
        for gone in self
            .cited(claim, earlier)?
            .found
            .iter()
            .filter(|then| !cited.iter().any(|now| now.spelled == then.spelled))
        {
            let fate = self.fate(gone, earlier, &case.names)?.into_iter();
            case.reasons.extend(fate.filter(|reason| {
                reason.level().is_alert() && !self.was_known(case.baseline, reason.removal())
            }));
        }
        Ok(())
    }

    /// Looks for the awaited paths that came after their baseline, and have gone again.
    fn check_awaited(&mut self, claims: &[Claim], cases: &mut [Option<Case>]) {
        let asked = cases.iter().flatten().flat_map(|case| {
            case.awaited
                .iter()
                .map(|path| (case.baseline.commit, &**path))
        });
        let mut arrivals = self.arrivals(&asked.collect::<Vec<_>>()).into_iter();
        for (claim, case) in claims
            .iter()
            .zip(cases)
            .filter_map(|(claim, case)| Some((claim, case.as_mut()?)))
        {
            for (path, arrival) in case.awaited.iter().zip(&mut arrivals) {
                let fate = arrival.and_then(|arrival| {
                    let Some(commit) = arrival else {
                        return Ok(Vec::new());
                    };
                    let cited = self
                        .cited(claim, commit)?
                        .found
                        .into_iter()
                        .find(|cited| cited.path == *path);
                    cited.map_or(Ok(Vec::new()), |cited| {
                        self.fate(&cited, commit, &case.names)
                    })
                });
                case.reasons
                    .extend(fate.unwrap_or_else(|_| vec![Reason::ObjectsMissing]));
            }
        }
    }

    fn check_names(&mut self, cases: &mut [&mut Case]) {
        let likely: FxHashSet<&str> = cases
            .iter()
            .flat_map(|case| &case.cited)
            .map(String::as_str)
            .collect();
        self.look_for(
            cases.iter().flat_map(|case| case.names.iter().copied()),
            &likely,
        );

        // Each question is about one case: at its baseline, then at the commit it was carried from.
        let (mut questions, mut asked_for) = (Vec::new(), Vec::new());
        for (index, case) in cases.iter_mut().enumerate() {
            for &name in &case.names {
                match self.memo.present.get(name) {
                    Some(true) => {}
                    None => case.reasons.push(Reason::ObjectsMissing),
                    Some(false) => {
                        for commit in [case.baseline.commit].into_iter().chain(case.carried_from) {
                            questions.push(Question {
                                commit,
                                name,
                                likely: case.cited.clone(),
                            });
                            asked_for.push(index);
                        }
                    }
                }
            }
        }
        for ((question, witness), index) in questions
            .iter()
            .zip(self.witnesses(&questions))
            .zip(asked_for)
        {
            let case = &mut cases[index];
            let settled = case.reasons.iter().any(
                |reason| matches!(reason, Reason::NameGone { name, .. } if name == question.name),
            );
            match witness {
                Ok(Some(path)) if !settled => {
                    let (path, removal) = self
                        .follow(question.commit, &path, Some(question.name))
                        .unwrap_or((path, None));
                    if question.commit == case.baseline.commit
                        || !self.was_known(case.baseline, removal.as_ref())
                    {
                        case.reasons.push(Reason::NameGone {
                            name: question.name.into(),
                            path,
                            removal,
                        });
                    }
                }
                Ok(_) => {}
                Err(_) => case.reasons.push(Reason::ObjectsMissing),
            }
        }
    }
}
