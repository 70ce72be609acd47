//! `search`: the facts that answer a query.

use super::filter::{Filter, ScopeFilter};
use super::rank;
use super::select::is_for;
use crate::error::{Error, Result};
use crate::store::{Record, Store};

const QUERY_BYTES: usize = 16 << 10;

/// The best `limit` facts that pass `filter`. Another agent's pass only if the filter names that agent.
pub fn search<'a>(
    store: &'a Store,
    query: &str,
    filter: &Filter,
    agent: Option<&str>,
    limit: usize,
) -> Result<Vec<&'a Record>> {
    if query.trim().is_empty() {
        return Err(Error::failed("The query is empty.")
            .hint("Give a few words, or list the facts with `git memory ls`."));
    }
    let named = |record: &Record| {
        filter
            .scopes
            .iter()
            .any(|scope| matches!(scope, ScopeFilter::Named(name) if is_for(record, Some(name))))
    };
    let admitted = store
        .records
        .iter()
        .filter(|record| filter.admits(record) && (is_for(record, agent) || named(record)));
    admit(query)?;
    let admitted: Vec<&Record> = admitted.collect();
    let facts: Vec<_> = admitted.iter().map(|record| &*record.fact).collect();
    let hits = rank::rank(&facts, query);
    Ok(hits
        .iter()
        .take(limit)
        .map(|hit| admitted[hit.index])
        .collect())
}

/// Refuses a query that is too long.
pub fn admit(query: &str) -> Result<()> {
    if query.len() > QUERY_BYTES {
        return Err(
            Error::refused("The text is past the 16 KiB limit for a query.")
                .hint("Give its gist in a sentence."),
        );
    }
    Ok(())
}
