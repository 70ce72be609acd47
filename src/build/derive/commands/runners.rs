//! The tasks of Task and mise.

use std::collections::BTreeMap;

use serde::Deserialize;
use serde_json::Value;

use super::reading::{Commands, Folder, parse_toml, tasks};
use crate::yaml;

pub(super) fn task(_: &Folder, text: &str) -> Commands {
    #[derive(Deserialize)]
    #[serde(expecting = "a Taskfile")]
    struct Taskfile {
        #[serde(default)]
        tasks: BTreeMap<String, Value>,
    }
    let taskfile: Taskfile = yaml::parse(text)?;
    let mut offered = Vec::new();
    for (name, task) in taskfile.tasks {
        if task["internal"] != Value::Bool(true) {
            offered.push(name);
        }
    }
    Ok(tasks("task", offered))
}

pub(super) fn mise(folder: &Folder, text: &str) -> Commands {
    let mut offered = Vec::new();
    if let Some(toml::Value::Table(declared)) = parse_toml(text)?.get("tasks") {
        for (name, task) in declared {
            if task.get("hide") != Some(&toml::Value::Boolean(true)) {
                offered.push(name.clone());
            }
        }
    }
    // A script `mise-tasks/test/unit.sh` is the task `test:unit`.
    for scripts in [
        "mise-tasks/",
        ".mise-tasks/",
        "mise/tasks/",
        ".mise/tasks/",
        ".config/mise/tasks/",
    ] {
        let prefix = format!("{}{scripts}", folder.prefix);
        for path in folder.tree.below(&prefix) {
            let script = &path[prefix.len()..];
            let name = script.strip_suffix(".sh").unwrap_or(script);
            if !name.contains('.') {
                offered.push(name.trim_end_matches("/_default").replace('/', ":"));
            }
        }
    }
    Ok(tasks("mise run", offered))
}
