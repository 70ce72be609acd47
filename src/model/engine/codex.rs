//! Codex CLI as our model.

use std::process::Command;

use toml_edit::{DocumentMut, InlineTable, Item};

use super::runner::{Run, Runner, user_dir};
use crate::error::{Error, IoContext, Result, if_exists};
use crate::model::process::Ended;
use crate::text;

pub const RUNNER: Runner = Runner {
    program: "codex",
    add_arguments,
    inlines_files: false,
    reply: Ended::plain_reply,
    clean_up: |_| Ok(()),
};

/// What would run the user's programs, reach other services, or start further agents.
const NEVER: [&str; 10] = [
    "hooks",
    "plugins",
    "apps",
    "multi_agent",
    "goals",
    "sleep_tool",
    "memories",
    "browser_use",
    "computer_use",
    "image_generation",
];
const FOR_READING: [&str; 3] = ["shell_tool", "unified_exec", "view_image"];

/// The user's config is loaded, for their provider, model and login, and the rest is switched off one by
/// one. `--ignore-user-config` would send the prompt to another provider than the one they chose.
fn add_arguments(command: &mut Command, run: &Run) -> Result<()> {
    command.args([
        "exec",
        "--sandbox",
        "read-only",
        "--ephemeral",
        "--skip-git-repo-check",
    ]);
    // The commands that a user's rules always allow would run outside the sandbox.
    command.arg("--ignore-rules");
    let mut settings = vec![
        "approval_policy='never'".to_owned(),
        "web_search='disabled'".into(),
        "notify=[]".into(),
        "agents.enabled=false".into(),
        format!("mcp_servers={}", servers_off()?),
    ];
    // Unlike `--disable`, a setting may name a feature that this release of Codex doesn't have.
    settings.extend(NEVER.map(|feature| format!("features.{feature}=false")));
    if !run.purpose.reads_files() {
        settings.extend(FOR_READING.map(|feature| format!("features.{feature}=false")));
    }
    // It has no lasting name for a small model, nor would another provider know one.
    if run.purpose.wants_small_model() {
        settings.push("model_reasoning_effort='low'".into());
    }
    for setting in settings {
        command.args(["-c", &setting]);
    }
    command.arg("-");
    Ok(())
}

/// `{ NAME = { enabled = false } }` for each of the user's MCP servers.
fn servers_off() -> Result<InlineTable> {
    let mut off = InlineTable::new();
    let Some(path) = user_dir("CODEX_HOME", ".codex").map(|folder| folder.join("config.toml"))
    else {
        return Ok(off);
    };
    let source = if_exists(std::fs::read_to_string(&path)).on("read", &path)?;
    let config: DocumentMut = text::clean(source.as_deref().unwrap_or(""))
        .parse()
        .map_err(|cause: toml_edit::TomlError| {
            Error::failed(format!(
                "{} is not TOML: {}.",
                path.display(),
                text::one_line(cause.message())
            ))
            .hint("Mend it, or Codex won't start.")
        })?;
    if let Some(servers) = config.get("mcp_servers").and_then(Item::as_table_like) {
        for (name, _) in servers.iter() {
            off.insert(name, InlineTable::from_iter([("enabled", false)]).into());
        }
    }
    Ok(off)
}
