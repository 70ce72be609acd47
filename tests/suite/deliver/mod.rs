//! Search, briefs, MCP, review and contexts.

mod brief;
mod contexts;
mod mcp;
mod review;
mod search;

use serde_json::Value;

use crate::support::Repo;

const BOM: &str = "`parse_header` rejects files that start with a byte-order mark.";
const CENTS: &str = "Amounts are stored as integer cents, because floats lose money.";
const RETRY: &str = "The gateway retries a webhook three times, so handlers are idempotent.";

/// The texts of a JSON array of facts, in order.
fn texts(facts: &Value) -> Vec<String> {
    facts
        .as_array()
        .unwrap()
        .iter()
        .map(|fact| fact["text"].as_str().unwrap().into())
        .collect()
}

fn found(repo: &Repo, args: &[&str]) -> Vec<String> {
    texts(
        &repo
            .memory(&[&["search", "--json"], args].concat())
            .ok()
            .json(),
    )
}

fn briefed(repo: &Repo, args: &[&str]) -> Vec<String> {
    texts(
        &repo
            .memory(&[&["brief", "--json"], args].concat())
            .ok()
            .json()["facts"],
    )
}

fn propose(repo: &Repo, text: &str, options: &[&str]) -> String {
    repo.memory(
        &[
            &["propose", "--from", "jira:OPS-1", "gotcha", text],
            options,
        ]
        .concat(),
    )
    .ok()
    .stdout
    .trim()
    .into()
}

/// Commits a fact about `parse_header`, and then takes that function away.
fn stale_fact(repo: &Repo) -> String {
    let id = repo.add("gotcha", BOM, &[]);
    repo.commit("Record a gotcha");
    repo.write("src/import.rs", "fn read_rows() {}\n");
    repo.commit("Drop the header parser");
    id
}
