//! The only code that runs a model: a prompt in, text out, within limits of time and size.

mod engine;
mod process;
mod settings;

use std::path::Path;
use std::time::Duration;

use crate::config::Personal;
use crate::error::{Error, IoContext, Result};
use crate::text;
use engine::Engine;

pub use settings::inert_path;

/// Set for the model and all that it starts, so that our hooks there can tell and stay silent.
pub const IN_MODEL: &str = "GIT_MEMORY_IN_MODEL";

/// What git tells its hooks and aliases about the repository. The model is to see only its own folder.
const REPOSITORY_VARIABLES: [&str; 12] = [
    "GIT_DIR",
    "GIT_WORK_TREE",
    "GIT_IMPLICIT_WORK_TREE",
    "GIT_INDEX_FILE",
    "GIT_COMMON_DIR",
    "GIT_OBJECT_DIRECTORY",
    "GIT_ALTERNATE_OBJECT_DIRECTORIES",
    "GIT_NAMESPACE",
    "GIT_PREFIX",
    "GIT_GRAFT_FILE",
    "GIT_SHALLOW_FILE",
    "CLAUDE_PROJECT_DIR",
];

/// Why a model is asked. This decides its size, its tools and its time.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Purpose<'a> {
    /// Drafting the overview, with read-only tools in `directory`.
    Overview { directory: &'a Path },
    /// Picking facts from a transcript: a small model with no tools, in an empty folder.
    Capture,
    /// Judging facts by their evidence: a capable model with no tools, in an empty folder.
    Audit,
}

impl Purpose<'_> {
    fn time_limit(self, settings: Personal) -> Result<Duration> {
        let usual = match self {
            Self::Overview { .. } => 360,
            Self::Capture => 90,
            Self::Audit => 240,
        };
        Ok(settings
            .model_timeout()?
            .unwrap_or(Duration::from_secs(usual)))
    }
}

/// The engine or command that [`run`] would start.
pub fn name(settings: Personal<'_>) -> &str {
    Engine::chosen(settings).name()
}

/// Asks the model that `memory.model` names, and returns its answer: trimmed, and never empty.
///
/// The settings are the user's own: a committed file never names a program.
pub fn run(settings: Personal, purpose: Purpose, prompt: &str) -> Result<String> {
    if std::env::var_os(IN_MODEL).is_some() {
        return Err(Error::refused(
            "A model that git-memory started can't start another.",
        ));
    }
    let (engine, limit) = (Engine::chosen(settings), purpose.time_limit(settings)?);
    let scratch = tempfile::Builder::new()
        .prefix("git-memory-")
        .tempdir()
        .on("create", "a temporary folder")?;
    let directory = match purpose {
        Purpose::Overview { directory } => directory,
        Purpose::Capture | Purpose::Audit => scratch.path(),
    };
    let mut command = engine.command(purpose, scratch.path())?;
    command
        .current_dir(directory)
        .env("PWD", directory)
        .env("GIT_MEMORY_CAPTURE", "off")
        .env(IN_MODEL, "1");
    command.env(
        "GIT_CEILING_DIRECTORIES",
        directory.parent().unwrap_or(directory),
    );
    for name in REPOSITORY_VARIABLES {
        command.env_remove(name);
    }
    let output = process::run(command, engine.prompt(prompt), limit)
        .map_err(|fault| fault.explain(engine.name()))?;
    let answer = text::clean(&engine.answer(output)?).trim().to_owned();
    if answer.is_empty() {
        return Err(Error::failed(format!(
            "`{}` gave an empty answer.",
            engine.name()
        )));
    }
    Ok(answer)
}
