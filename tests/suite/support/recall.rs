//! Sample facts, and the ways to ask for them.

use serde_json::Value;

use super::Repo;

pub const BOM: &str = "`parse_header` rejects files that start with a byte-order mark.";
pub const CENTS: &str = "Amounts are stored as integer cents, because floats lose money.";
pub const RETRY: &str = "The gateway retries a webhook three times, so handlers are idempotent.";

/// The texts of a JSON array of facts, in order.
pub fn texts(facts: &Value) -> Vec<String> {
    facts
        .as_array()
        .unwrap()
        .iter()
        .map(|fact| fact["text"].as_str().unwrap().into())
        .collect()
}

pub fn found(repo: &Repo, args: &[&str]) -> Vec<String> {
    texts(
        &repo
            .memory(&[&["search", "--json"], args].concat())
            .ok()
            .json(),
    )
}

pub fn briefed(repo: &Repo, args: &[&str]) -> Vec<String> {
    texts(
        &repo
            .memory(&[&["brief", "--json"], args].concat())
            .ok()
            .json()["facts"],
    )
}

pub fn propose(repo: &Repo, text: &str, options: &[&str]) -> String {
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
pub fn stale_fact(repo: &Repo) -> String {
    let id = repo.add("gotcha", BOM, &[]);
    repo.commit("Record a gotcha");
    repo.write("src/import.rs", "fn read_rows() {}\n");
    repo.commit("Drop the header parser");
    id
}
