//! The questions that each engine's file answers.

use std::path::{Path, PathBuf};
use std::process::Command;

use crate::error::Result;
use crate::model::process::Ended;
use crate::model::purpose::Purpose;

/// How one engine is made to answer one prompt on stdin, change nothing, and start no hooks or servers.
pub struct Runner {
    pub program: &'static str,
    pub add_arguments: fn(&mut Command, &Run) -> Result<()>,
    /// Whether it replaces `@path` in a prompt with that file, whatever tools it has.
    pub inlines_files: bool,
    /// The answer, or else the cause of the failure.
    pub reply: fn(&Ended) -> Result<String, String>,
    /// Removes what it has kept of the run.
    pub clean_up: fn(&Run) -> std::io::Result<()>,
}

pub struct Run<'a> {
    pub purpose: Purpose<'a>,
    /// A new folder for files that the engine needs while it runs.
    pub scratch: &'a Path,
    /// The new folder in which it works.
    pub directory: &'a Path,
}

/// The folder that `variable` names, or else `usual` in the home directory.
pub fn user_dir(variable: &str, usual: &str) -> Option<PathBuf> {
    match std::env::var_os(variable) {
        Some(moved) if !moved.is_empty() => Some(moved.into()),
        _ => Some(std::env::home_dir()?.join(usual)),
    }
}
