//! Finds the facts that the code has left behind. `docs/reference/drift-rules.md` gives the rules.

mod arrival;
mod baseline;
mod change;
mod cited;
mod code;
mod doc;
mod finding;
mod inventory;
mod judge;
mod memo;
mod mentions;
mod presence;
mod removal;
mod walked;

use rustc_hash::FxHashMap;

use crate::error::Result;
use crate::fact::{FactId, Kind};
use crate::git::Walk;
use crate::store::cache::Cache;
use crate::store::{Record, Scope, Store, Workspace};
use baseline::Standing;
use judge::{Claim, Site};

pub use change::made_stale;
pub mod report;
pub use doc::assess_doc;
pub use finding::{Finding, Level, Reason, Removal};

/// Whether drift has anything to say about this fact.
pub fn is_checked(record: &Record) -> bool {
    let fact = &record.fact;
    record.superseded_by.is_empty()
        && record.scope != Scope::Context
        && fact.status != crate::fact::Status::Rejected
        && !matches!(fact.kind, Kind::Question | Kind::Overview)
        && !fact.is_derived()
}

/// The drift of `records` at HEAD, worst first. Facts without any are left out.
pub fn assess(workspace: &Workspace, records: &[&Record]) -> Result<Vec<Finding>> {
    let records: Vec<&Record> = records
        .iter()
        .copied()
        .filter(|record| is_checked(record))
        .collect();
    let Some(head) = workspace.repo.head.filter(|_| !records.is_empty()) else {
        return Ok(Vec::new());
    };

    // The verdicts at one commit, by everything about a fact that they depend on.
    let cache = Cache::new(&workspace.repo, "verdicts", ());
    let situation = memo::key((
        head,
        memo::setting_key(&workspace.repo, &workspace.settings),
    ));
    let saved: Option<(u64, FxHashMap<u64, Vec<Reason>>)> = cache.load();
    let mut verdicts = saved
        .filter(|(saved_in, _)| *saved_in == situation)
        .unwrap_or_default()
        .1;
    let keys: Vec<u64> = records.iter().map(|record| verdict_key(record)).collect();
    let (open, open_keys): (Vec<&Record>, Vec<u64>) = records
        .iter()
        .copied()
        .zip(keys.iter().copied())
        .filter(|(_, key)| !verdicts.contains_key(key))
        .unzip();
    if !open.is_empty() {
        let objects = workspace.repo.objects()?;
        let site = Site::new(
            &workspace.repo,
            &objects,
            &workspace.settings,
            head,
            objects.tree_of(head)?,
        );
        verdicts.extend(open_keys.into_iter().zip(judge_records(&site, &open)?));
        // A later fetch may bring what is missing.
        let settled = verdicts
            .iter()
            .filter(|(_, reasons)| !reasons.contains(&Reason::ObjectsMissing));
        cache.save(&(situation, settled.collect::<FxHashMap<_, _>>()));
    }
    let findings = records.iter().zip(&keys).filter_map(|(record, key)| {
        Finding::new(record.fact.id.clone(), verdicts.get(key)?.clone())
    });
    let mut findings: Vec<Finding> = findings.collect();
    findings.sort_by_key(|finding| finding.level);
    Ok(findings)
}

fn verdict_key(record: &Record) -> u64 {
    let fact = &record.fact;
    let sources: Vec<&str> = fact.sources.iter().map(|source| source.as_str()).collect();
    memo::key((
        &fact.id,
        record.scope,
        &fact.text,
        sources,
        &fact.verified,
        &fact.commit,
        fact.at,
        fact.updated,
    ))
}

fn judge_records(site: &Site, records: &[&Record]) -> Result<Vec<Vec<Reason>>> {
    let standings = baseline::standings(site, records)?;
    let claims = records
        .iter()
        .zip(standings)
        .map(|(record, standing)| Claim {
            text: &record.fact.text,
            sources: &record.fact.sources,
            standing,
        });
    judge::judge(site, &claims.collect::<Vec<_>>())
}

/// The alerts among `records`, to mark facts that are delivered. Delivery never fails for lack of them.
pub fn levels(workspace: &Workspace, records: &[&Record]) -> FxHashMap<FactId, Level> {
    let findings = assess(workspace, records).unwrap_or_default().into_iter();
    findings
        .filter(|finding| finding.level.is_alert())
        .map(|finding| (finding.id, finding.level))
        .collect()
}

/// How many commits changed the code since the overview was written or verified.
/// `None` without an overview, or without the history to tell.
pub fn overview_behind(workspace: &Workspace, store: &Store) -> Result<Option<usize>> {
    let Workspace { repo, settings, .. } = workspace;
    let Some(overview) = store
        .live()
        .rfind(|record| (record.fact.kind, record.scope) == (Kind::Overview, Scope::Shared))
    else {
        return Ok(None);
    };
    let Some(head) = repo.head else {
        return Ok(Some(0));
    };
    let cache = Cache::new(repo, "distance", ());
    let situation = memo::key((
        head,
        memo::setting_key(repo, settings),
        verdict_key(overview),
    ));
    if let Some((_, behind)) = cache
        .load::<(u64, usize)>()
        .filter(|(saved_in, _)| *saved_in == situation)
    {
        return Ok(Some(behind));
    }
    let objects = repo.objects()?;
    let site = Site::new(repo, &objects, settings, head, objects.tree_of(head)?);
    let behind = match baseline::standings(&site, &[overview])?.pop() {
        Some(Standing::Since(baseline)) if baseline.doubt.is_none() => {
            let bookkeeping = [
                settings.map_names(),
                vec![&settings.dir, crate::config::FILE],
            ]
            .concat();

            let walk = |range: &Walk| {
                Ok(repo
                    .commits_outside(&range.clone().hiding([baseline.commit]), &bookkeeping)?
                    .into_iter()
                    .map(|commit| (commit, ()))
                    .collect())
            };
            walked::walked(&site, "code-commits", baseline.commit, walk)?.len()
        }
        Some(Standing::Current) => 0,
        _ => return Ok(None),
    };
    cache.save(&(situation, behind));
    Ok(Some(behind))
}
