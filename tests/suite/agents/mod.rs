//! Installing into engines' settings, and the calls that engines make.

mod capture;
mod delivery;
mod engines;
mod hooks;
mod install;
mod mcp;
mod model;
mod output;

use serde_json::{Value, json};

use crate::support::{Ran, Repo};

/// Calls `agent-hook` as an engine would. `payload` is added to that of the session `one`.
fn call(repo: &Repo, args: &[&str], payload: Value) -> Ran {
    let mut whole = json!({ "session_id": "one", "cwd": repo.root });
    whole
        .as_object_mut()
        .unwrap()
        .extend(payload.as_object().unwrap().clone());
    repo.run(
        "git-memory",
        &[&["agent-hook"], args].concat(),
        whole.to_string(),
    )
    .ok()
}
