//! Files that a claim cites before they are there.
//!
//! A fact is often committed ahead of the code that it describes, which is still uncommitted or on a branch.

use rustc_hash::FxHashSet;

use super::judge::Judge;
use super::memo::key;
use crate::git::{Logged, Oid, Unreadable, Walk};
use crate::time::Timestamp;

/// A file that is added further than this from a baseline is not the one that was meant.
const MOST_SECONDS_APART: i64 = 7 * 24 * 60 * 60;
/// Keeps git's command line short.
const PATHS_PER_WALK: usize = 400;

impl Judge<'_> {
    /// For each baseline and a path that it lacks, the commit that brought the path at about that time.
    pub fn arrivals(&mut self, awaited: &[(Oid, &str)]) -> Vec<Result<Option<Oid>, Unreadable>> {
        let site = self.site;
        let mut open: Vec<(i64, Oid, &str)> = awaited
            .iter()
            .filter(|asked| !self.memo.arrivals.contains_key(&key(asked)))
            .filter_map(|&(baseline, path)| {
                Some((
                    site.objects.commit(baseline).ok()?.committed.seconds(),
                    baseline,
                    path,
                ))
            })
            .collect();
        open.sort_unstable();
        for batch in open.chunks(PATHS_PER_WALK) {
            let paths = Vec::from_iter(
                batch
                    .iter()
                    .map(|(.., path)| *path)
                    .collect::<FxHashSet<_>>(),
            );
            let Ok(mut log) = site.repo.changes_under(
                &Walk::of(site.tip).since(Timestamp::from_seconds(batch[0].0 - MOST_SECONDS_APART)),
                &paths,
            ) else {
                continue;
            };
            log.sort_by_key(|logged| (logged.time, logged.commit));
            for &(time, baseline, path) in batch {
                let brings_it = |logged: &&Logged| {
                    (logged.time.seconds() - time).abs() <= MOST_SECONDS_APART
                        && logged
                            .changes
                            .iter()
                            .any(|change| change.path == path && change.old.is_empty())
                        && !site
                            .repo
                            .is_ancestor(logged.commit, baseline)
                            .unwrap_or(false)
                };
                let arrival = log.iter().find(brings_it).map(|logged| logged.commit);
                self.memo
                    .arrivals
                    .insert(key((baseline, path)), (path.into(), arrival));
            }
        }
        let answer = |asked| {
            self.memo
                .arrivals
                .get(&key(asked))
                .map(|(_, arrival)| *arrival)
                .ok_or(Unreadable::Absent(site.tip))
        };
        awaited.iter().map(answer).collect()
    }
}
