//! `build`: derived facts, the questions, and the overview through scripted models.

mod derived;
mod output;
mod overview;

use serde_json::Value;

use crate::support::Repo;

/// A committed project with a file for each topic.
fn project() -> Repo {
    let repo = Repo::with_code();
    repo.write(
        "package.json",
        r#"{"scripts": {"build": "tsc", "test": "vitest"}}"#,
    );
    repo.write(
        ".github/workflows/ci.yml",
        "on: pull_request\njobs:\n  unit: {}\n",
    );
    repo.write("db/migrations/001_users.sql", "create table users ();\n");
    repo.commit("Add the project");
    repo
}

/// The live facts that `ls` gives for one filter.
fn listed(repo: &Repo, filter: &str, value: &str) -> Vec<Value> {
    repo.memory(&["ls", "--json", filter, value])
        .ok()
        .json()
        .as_array()
        .unwrap()
        .clone()
}

/// The id and text of the one fact that passes a filter.
fn only(repo: &Repo, filter: &str, value: &str) -> (String, String) {
    let facts = listed(repo, filter, value);
    assert_eq!(facts.len(), 1, "{facts:?}");
    (
        facts[0]["id"].as_str().unwrap().into(),
        facts[0]["text"].as_str().unwrap().into(),
    )
}
