//! Finds the commit at which each fact was last known to be true.

use rustc_hash::{FxHashMap, FxHashSet};
use serde::{Deserialize, Serialize};

use super::Reason;
use super::judge::Site;
use super::memo::key;
use super::walked::{walked, walked_unless};
use crate::config::DEFAULT_DIR;
use crate::error::Result;
use crate::fact::Fact;
use crate::git::{Logged, Objects, Oid, Unreadable, Walk};
use crate::harvest::{self, Trailer};
use crate::store::cache::Cache;
use crate::store::{FactFile, Record, Scope, fact_folder};
use crate::time::Timestamp;
use crate::{limits, parallel};

pub enum Standing {
    /// Written or verified since the last commit.
    Current,
    Since(Baseline),
    Unknown(Reason),
}

pub struct Baseline {
    pub commit: Oid,
    /// When the text was written, if nobody has verified it since.
    pub written: Option<Timestamp>,
    /// The commit that gave the fact its present sources, if that is another one.
    pub cited_at: Option<Oid>,
    /// Why the true baseline may be older.
    pub doubt: Option<Reason>,
    pub reverted_by: Option<Oid>,
}

/// The parts of a fact file whose change is a check of the fact, as hashes.
#[derive(Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
struct Version {
    identity: u64,
    text: u64,
    verified: Option<u64>,
    /// Changing them is no check, but a new source has no past before it was cited.
    sources: u64,
}

impl Version {
    fn of(fact: &Fact) -> Self {
        // Wrapping makes no difference.
        let text = key(fact
            .text
            .bytes()
            .filter(|byte| !byte.is_ascii_whitespace())
            .collect::<Vec<u8>>());
        Self {
            // A fact that takes its id from its file name gets another when it is moved.
            identity: fact.id.hex().map_or(text, |_| key(fact.id.identity())),
            text,
            verified: fact.verified.as_ref().map(key),
            sources: key(fact
                .sources
                .iter()
                .filter_map(|source| source.path())
                .collect::<Vec<_>>()),
        }
    }
}

/// One version of a fact file, and what the commit that wrote it changed.
#[derive(Serialize, Deserialize)]
struct Event {
    time: i64,
    blob: Oid,
    /// `None` if this clone lacks the blob.
    version: Option<Version>,
    new_text: bool,
    new_verification: bool,
    new_sources: bool,
    /// There was no earlier version.
    first: bool,
    /// An earlier version is missing, so the text may be older.
    uncertain: bool,
}

struct Baselines {
    /// By identity.
    events: FxHashMap<u64, Vec<(Oid, Event)>>,
    /// The blobs in the tip's store.
    at_tip: FxHashSet<Oid>,
}

/// Where each of `records` stands.
pub fn standings(site: &Site, records: &[&Record]) -> Result<Vec<Standing>> {
    match Baselines::of(site).and_then(|baselines| baselines.standings(site, records)) {
        // Git can't even walk the history of a clone that has no old trees.
        Err(_) if site.repo.is_partial() => Ok(records
            .iter()
            .map(|_| Standing::Unknown(Reason::ObjectsMissing))
            .collect()),
        result => result,
    }
}

impl Baselines {
    fn of(site: &Site) -> Result<Self> {
        // A store that was moved keeps the history it had in the default place.
        let dirs = [site.settings.dir.as_str(), DEFAULT_DIR];
        let walk = |range: &Walk| events(site, site.repo.changes_under(range, &dirs)?, &dirs);
        let mut events: FxHashMap<u64, Vec<(Oid, Event)>> = FxHashMap::default();
        for (commit, event) in walked_unless(site, "baselines", (), walk, |event| {
            event.uncertain || event.version.is_none()
        })? {
            events
                .entry(event.version.map_or(0, |version| version.identity))
                .or_default()
                .push((commit, event));
        }
        let mut at_tip = FxHashSet::default();
        for dir in dirs
            .into_iter()
            .take(if dirs[0] == dirs[1] { 1 } else { 2 })
        {
            let listed = site
                .objects
                .subtree(site.objects.tree_of(site.tip)?, dir)?
                .map(|tree| site.objects.list(tree));
            at_tip.extend(
                listed
                    .transpose()?
                    .into_iter()
                    .flatten()
                    .map(|(_, entry)| entry.oid),
            );
        }
        Ok(Self { events, at_tip })
    }

    fn standings(&self, site: &Site, records: &[&Record]) -> Result<Vec<Standing>> {
        let local = |record: &&&Record| record.scope == Scope::Local;
        let named = records
            .iter()
            .filter_map(|record| record.fact.commit.as_deref());
        let verified = records
            .iter()
            .filter(local)
            .filter_map(|record| record.fact.verified.as_deref());
        let ancestors = ancestors(site, named.chain(verified))?;
        let reverts = if records.iter().any(|record| record.fact.commit.is_some()) {
            reverts(site)?
        } else {
            FxHashMap::default()
        };
        let boundary = site.repo.shallow_boundary().unwrap_or_default();

        let mut standings = Vec::with_capacity(records.len());
        for Record { fact, scope, .. } in records {
            let ancestor =
                |name: &Option<String>| name.as_ref().and_then(|name| *ancestors.get(name)?);
            let origin = ancestor(&fact.commit).filter(|_| fact.updated.is_none());
            let mut standing = match scope {
                Scope::Local => local_standing(site, fact, ancestor(&fact.verified), origin)?,
                _ => self.shared_standing(site, fact, origin),
            };
            if let Standing::Since(baseline) = &mut standing {
                let origin_is_cut_off = !boundary.is_empty()
                    && fact.commit.is_some()
                    && origin.is_none()
                    && fact.updated.is_none()
                    && fact.verified.is_none();
                if boundary.contains(&baseline.commit) || origin_is_cut_off {
                    baseline.doubt = Some(Reason::HistoryMissing);
                }
                let revert = reverts
                    .get(&fact.id.identity().to_string())
                    .or_else(|| reverts.get(&ancestor(&fact.commit)?.to_string()));
                baseline.reverted_by = revert.copied().filter(|&revert| {
                    !site
                        .repo
                        .is_ancestor(revert, baseline.commit)
                        .unwrap_or(false)
                });
            }
            standings.push(standing);
        }
        Ok(standings)
    }

    fn shared_standing(&self, site: &Site, fact: &Fact, origin: Option<Oid>) -> Standing {
        let now = Version::of(fact);
        let events = self
            .events
            .get(&now.identity)
            .map_or(&[][..], Vec::as_slice);
        let same_text = |event: &Event| event.version.is_some_and(|then| then.text == now.text);
        let same_verification = |event: &Event| {
            event
                .version
                .is_some_and(|then| then.verified == now.verified)
        };
        let is_committed = |event: &Event| {
            self.at_tip.contains(&event.blob)
                && same_text(event)
                && (now.verified.is_none() || same_verification(event))
        };
        if !events.iter().any(|(_, event)| is_committed(event)) {
            let unreadable = self.events.get(&0).is_some_and(|events| {
                events
                    .iter()
                    .any(|(_, event)| self.at_tip.contains(&event.blob))
            });
            return if unreadable {
                Standing::Unknown(Reason::ObjectsMissing)
            } else {
                Standing::Current
            };
        }
        let verifies = |event: &Event| event.new_verification && same_verification(event);
        let mut checks: Vec<&(Oid, Event)> = events
            .iter()
            .filter(|(_, event)| (event.new_text && same_text(event)) || verifies(event))
            .collect();
        checks.sort_by_key(|(commit, event)| (event.time, *commit));
        // A rebase gives many commits one time, so ancestry decides between equals.
        let later = |one: &&(Oid, Event), other: &&(Oid, Event)| {
            one.1.time == other.1.time && site.repo.is_ancestor(other.0, one.0).unwrap_or(false)
        };
        let Some((commit, event)) = checks
            .into_iter()
            .reduce(|one, other| if later(&one, &other) { one } else { other })
        else {
            return Standing::Current;
        };
        Standing::Since(Baseline {
            commit: origin
                .filter(|_| event.first && fact.verified.is_none())
                .unwrap_or(*commit),
            cited_at: events
                .iter()
                .filter(|(_, event)| {
                    event.new_sources
                        && !event.first
                        && event
                            .version
                            .is_some_and(|then| then.sources == now.sources)
                })
                .max_by_key(|(commit, event)| (event.time, *commit))
                .map(|(cited_at, _)| *cited_at)
                .filter(|cited_at| !site.repo.is_ancestor(*cited_at, *commit).unwrap_or(false)),
            written: fact.written().filter(|_| !verifies(event)),
            doubt: event.uncertain.then_some(Reason::ObjectsMissing),
            reverted_by: None,
        })
    }
}

/// A local fact has no history, so its own keys and the clock decide.
fn local_standing(
    site: &Site,
    fact: &Fact,
    verified: Option<Oid>,
    origin: Option<Oid>,
) -> Result<Standing> {
    let by_time = fact
        .written()
        .map(|time| site.commit_at(time))
        .transpose()?
        .flatten();
    let verified_later = |&commit: &Oid| {
        by_time.is_none_or(|written| {
            fact.updated.is_none() || site.repo.is_ancestor(written, commit).unwrap_or(false)
        })
    };
    let commit = verified.filter(verified_later).or(origin).or(by_time);
    Ok(commit.map_or(Standing::Current, |commit| {
        Standing::Since(Baseline {
            commit,
            cited_at: None,
            written: None,
            doubt: None,
            reverted_by: None,
        })
    }))
}

fn events(site: &Site, log: Vec<Logged>, dirs: &[&str]) -> Result<Vec<(Oid, Event)>> {
    let is_fact = |path: &str| fact_folder(path).is_some_and(|dir| dirs.contains(&dir));
    let repo = site.repo;
    let of_commits = |commits: &[Logged]| {
        let Ok(objects) = repo.objects() else {
            return Vec::new();
        };
        let mut found = Vec::new();
        for logged in commits {
            let changes = || logged.changes.iter().filter(|change| is_fact(&change.path));
            // All of the commit's old files count, so that moving a fact is not writing it.
            let mut before: FxHashMap<u64, Vec<Version>> = FxHashMap::default();
            let mut lacks_old = false;
            for old in changes().flat_map(|change| {
                change
                    .old
                    .iter()
                    .map(|&blob| version(&objects, &change.path, blob))
            }) {
                lacks_old |= old.is_err();
                old.into_iter()
                    .flatten()
                    .for_each(|old| before.entry(old.identity).or_default().push(old));
            }
            for (change, blob) in changes().filter_map(|change| Some((change, change.new?))) {
                let Some(version) = version(&objects, &change.path, blob).transpose() else {
                    continue;
                };
                let version = version.ok();
                let before = version
                    .and_then(|new| before.get(&new.identity))
                    .map_or(&[][..], Vec::as_slice);
                let event = Event {
                    time: logged.time.seconds(),
                    blob,
                    version,
                    new_text: version
                        .is_some_and(|new| before.iter().all(|old| old.text != new.text)),
                    new_verification: version.is_some_and(|new| {
                        new.verified.is_some()
                            && before.iter().all(|old| old.verified != new.verified)
                    }),
                    new_sources: version
                        .is_some_and(|new| before.iter().all(|old| old.sources != new.sources)),
                    first: before.is_empty(),
                    uncertain: lacks_old && before.is_empty(),
                };
                found.push((logged.commit, event));
            }
        }
        found
    };
    Ok(parallel::chunks(&log, 100, of_commits))
}

/// `None` if the blob is no readable fact.
fn version(objects: &Objects, path: &str, blob: Oid) -> Result<Option<Version>, Unreadable> {
    let content = objects.text(blob, limits::FACT_FILE)?;
    Ok(
        FactFile::new(path.into(), Scope::Shared, content.as_deref())
            .parsed
            .ok()
            .flatten()
            .as_ref()
            .map(Version::of),
    )
}

/// For each of the commit `names`, the commit if it is in the tip's history.
fn ancestors<'a>(
    site: &Site,
    names: impl Iterator<Item = &'a str>,
) -> Result<FxHashMap<String, Option<Oid>>> {
    let mut names = names.peekable();
    if names.peek().is_none() {
        return Ok(FxHashMap::default());
    }
    let cache = Cache::new(site.repo, "ancestors", ());
    let saved = cache
        .load::<(Oid, FxHashMap<String, Option<Oid>>)>()
        .and_then(|(tip, mut known)| {
            let dropped = site.dropped_since(tip)?;
            known.retain(|_, commit| {
                commit.map_or(tip == site.tip, |commit| !dropped.contains(&commit))
            });
            Some(known)
        });
    let mut known = saved.unwrap_or_default();
    let open: FxHashSet<&str> = names.filter(|name| !known.contains_key(*name)).collect();
    let here: Vec<(&str, Oid)> = open
        .into_iter()
        .filter_map(|name| Some((name, site.objects.commit_named(name).ok()??.oid)))
        .collect();
    if !here.is_empty() {
        let commits: Vec<Oid> = here.iter().map(|(_, commit)| *commit).collect();
        let outside: FxHashSet<Oid> = site
            .repo
            .commits(&Walk::of_all(commits).hiding([site.tip]))?
            .into_iter()
            .collect();
        known.extend(
            here.into_iter().map(|(name, commit)| {
                (name.into(), (!outside.contains(&commit)).then_some(commit))
            }),
        );
        cache.save(&(site.tip, &known));
    }
    Ok(known)
}

/// The reverting commit, by the name of each reverted commit and the identity of each fact it declared.
/// A rebase changes the name but not the identity.
fn reverts(site: &Site) -> Result<FxHashMap<String, Oid>> {
    let walk = |range: &Walk| {
        Ok(site
            .repo
            .commits(&range.clone().mentioning(&crate::git::REVERT_PHRASES))?
            .into_iter()
            .map(|commit| (commit, ()))
            .collect())
    };
    let mut commits: Vec<_> = walked(site, "reverts", (), walk)?
        .into_iter()
        .filter_map(|(commit, ())| site.objects.commit(commit).ok())
        .collect();
    commits.sort_by_key(|commit| (commit.committed, commit.oid));
    let mut found = FxHashMap::default();
    for (undone, by) in site.repo.reverted(site.objects, &commits)? {
        let commit = site.objects.commit(undone)?;
        for trailer in harvest::trailers(&commit.message, &site.settings.trailers) {
            if let Trailer::Declares(declaration) = trailer {
                found.insert(declaration.id(commit.authored).identity().to_string(), by);
            }
        }
        found.insert(commit.oid.to_string(), by);
    }
    Ok(found)
}
