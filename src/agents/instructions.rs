//! Which instruction files an engine loads by itself, and whether the block is in them.

use std::path::Path;

use super::engine::Engine;
use crate::error::Result;
use crate::limits;
use crate::path::TreePath;
use crate::store::Workspace;

/// What an engine has in its context before any hook runs.
#[derive(Debug, Default)]
pub struct Loaded {
    pub files: Vec<InstructionFile>,
    /// The text between the block's markers, if the engine loads one.
    pub block: Option<String>,
}

#[derive(Debug)]
pub struct InstructionFile {
    pub path: TreePath,
    /// As much of it as the engine reads.
    pub text: String,
}

/// What `engine` loads when it is started in `directory`.
pub fn loaded(workspace: &Workspace, engine: Engine, _directory: &Path) -> Result<Loaded> {
    let mut files = Vec::new();
    for group in engine.instruction_files() {
        for path in group.iter().filter_map(|name| TreePath::join("", name)) {
            if let Some(text) = workspace.read(&path, limits::MAP_FILE)? {
                files.push(InstructionFile { path, text });
            }
        }
        if !files.is_empty() {
            break;
        }
    }
    let block = super::install::block_for(workspace, engine);
    Ok(Loaded { files, block })
}
