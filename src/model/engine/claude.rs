//! Claude Code as our model.

use std::fs;
use std::io::Write;
use std::path::Path;
use std::process::Command;

use serde_json::{Map, Value};

use super::runner::{Run, Runner, user_dir};
use crate::error::{Error, IoContext, Result, if_exists};
use crate::model::process::Ended;
use crate::text;

pub const RUNNER: Runner = Runner {
    program: "claude",
    add_arguments,
    inlines_files: true,
    reply,
    clean_up: |_| Ok(()),
};

fn add_arguments(command: &mut Command, run: &Run) -> Result<()> {
    let model = if run.purpose.wants_small_model() {
        "haiku"
    } else {
        "sonnet"
    };
    let tools = if run.purpose.reads_files() {
        "Read,Glob,Grep"
    } else {
        ""
    };
    command.args(["-p", "--model", model, "--tools", tools]);
    // `--safe-mode` drops hooks, plugins and CLAUDE.md. `--bare` would too, but ignores a subscription's login.
    command.args([
        "--permission-mode",
        "dontAsk",
        "--safe-mode",
        "--strict-mcp-config",
    ]);
    // This keeps the tools inside the folder, even for a user who has allowed `Read` everywhere.
    command.arg("--restricted");
    // It also drops the user's settings, in which their provider may be set, so those are handed back.
    if let Some(folder) = user_dir("CLAUDE_CONFIG_DIR", ".claude") {
        hand_over(&folder.join("settings.json"), command, run)?;
    }
    command.args(["--no-session-persistence", "--output-format", "json"]);
    Ok(())
}

/// Gives the user's settings, without the further folders that they let Claude read.
fn hand_over(path: &Path, command: &mut Command, run: &Run) -> Result<()> {
    let source = if_exists(fs::read_to_string(path)).on("read", path)?;
    let Some(source) = source.filter(|source| !source.trim().is_empty()) else {
        return Ok(());
    };
    // Going on without them could send the prompt to another provider than the one they chose.
    let mut settings: Map<String, Value> =
        serde_json::from_str(&text::clean(&source)).map_err(|cause| {
            Error::failed(format!("{} is not a JSON object: {cause}.", path.display()))
                .hint("Mend it and run the command again.")
        })?;
    if let Some(Value::Object(permissions)) = settings.get_mut("permissions") {
        permissions.shift_remove("additionalDirectories");
    }
    // These may hold a key, which is not to lie in a temporary file.
    if let Some(Value::Object(variables)) = settings.shift_remove("env") {
        for (name, value) in variables {
            match value {
                Value::String(text) => command.env(name, text),
                other => command.env(name, other.to_string()),
            };
        }
    }
    // Only its owner can read a temporary file, and it goes with the scratch folder.
    let write = || {
        let (mut file, copy) = tempfile::Builder::new()
            .suffix(".json")
            .tempfile_in(run.scratch)?
            .keep()?;
        file.write_all(Value::Object(settings).to_string().as_bytes())
            .map(|()| copy)
    };
    command
        .arg("--settings")
        .arg(write().on("write in", run.scratch)?);
    Ok(())
}

/// A missing login or a provider's error is a `result` too, and only `is_error` tells it from an answer.
fn reply(ended: &Ended) -> Result<String, String> {
    let result = match serde_json::from_str(&ended.stdout) {
        // With `verbose` in the user's settings, every message comes before it.
        Ok(Value::Array(mut messages)) => messages.pop().unwrap_or_default(),
        Ok(result) => result,
        Err(_) => Value::Null,
    };
    if result["type"] != "result" {
        return ended.plain_reply();
    }
    match result["result"].as_str() {
        Some(text) if result["is_error"] != true && ended.status.success() => Ok(text.into()),
        Some(text) => Err(text.into()),
        None => Err(result["errors"][0].as_str().unwrap_or(&ended.stdout).into()),
    }
}
