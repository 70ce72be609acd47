//! A fact about some code, and what drift says of it.

use serde_json::Value;

use crate::support::Repo;

pub const FACT: &str = "`parse_header` rejects files that start with a byte-order mark.";

pub const FILE: &str = "src/import.rs";

pub fn code(function: &str) -> String {
    let body: String = (0..10)
        .map(|step| format!("    let step{step} = read(input, {step});\n"))
        .collect();
    format!("fn {function}(input: &str) {{\n{body}}}\n")
}

/// A repository whose one committed fact names `parse_header`, and cites its file if `sources` does.
pub fn with_fact(text: &str, options: &[&str]) -> (Repo, String) {
    let repo = Repo::initialised();
    repo.write(FILE, code("parse_header"));
    repo.commit("Parse headers");
    let id = repo.add("gotcha", text, options);
    repo.commit("Record a fact");
    (repo, id)
}

pub fn report(repo: &Repo) -> Value {
    repo.memory(&["drift", "--json"]).json()
}

pub fn levels(repo: &Repo) -> Vec<String> {
    report(repo)["facts"]
        .as_array()
        .unwrap()
        .iter()
        .map(|fact| fact["level"].as_str().unwrap().into())
        .collect()
}

pub fn rename_function(repo: &Repo) {
    repo.replace(FILE, "parse_header", "read_header");
    repo.commit("Rename the parser");
}
