//! Rules from the files that tell coding agents how to work here.

mod file;
mod split;

use std::fs::File;

use rustc_hash::FxHashSet;

use super::find::{Origin, Skip, Survey};
use super::tree;
use crate::error::{Error, IoContext, Result};
use crate::limits::MAP_FILE;
use crate::path::is_within;
use crate::store::Workspace;
use file::RulesFile;

/// Reads the instruction files below `within`, or that one file whatever its name.
pub fn survey(workspace: &Workspace, within: &str, tick: &dyn Fn()) -> Result<Survey> {
    let mut survey = Survey::default();
    let mut files = Vec::new();
    for (path, absent) in workspace.repo.work_tree_files()? {
        let is_asked_for = within.is_empty() || is_within(&path, within);
        if !is_asked_for
            || is_within(&path, &workspace.settings.dir)
            || tree::is_foreign(&path, within)
        {
            continue;
        }
        match RulesFile::recognise(&path) {
            Some(_) if absent.is_some() && !workspace.root.join(&path).exists() => {
                survey
                    .skips
                    .push((Origin::file(&path, 1), Skip::NotCheckedOut));
            }
            Some(file) => files.push(file),
            None => {}
        }
    }
    // It may be ignored by git, as CLAUDE.local.md is, or have any name, such as CONTRIBUTING.md.
    if files.is_empty() && workspace.root.join(within).is_file() {
        if is_within(within, &workspace.settings.dir) {
            return Err(Error::refused(format!("{within} is in the store already.")));
        }
        files.push(RulesFile::named(within));
    }
    let mut read = FxHashSet::default();
    for file in &files {
        tick();
        match text_of(workspace, &file.path) {
            // CLAUDE.md is often a link to the AGENTS.md beside it, or a copy.
            Ok(source) if !read.insert((file.folder.clone(), source.clone())) => {}
            Ok(source) => {
                if let Err(fault) = split::read(file, &source, &mut survey) {
                    survey
                        .faults
                        .push((Origin::file(&file.path, fault.line), fault.cause));
                }
            }
            Err(error) => survey
                .faults
                .push((Origin::file(&file.path, 1), error.to_string())),
        }
    }
    Ok(survey)
}

fn text_of(workspace: &Workspace, path: &str) -> Result<String> {
    let file = File::open(workspace.locate(path)?);
    file.and_then(|file| MAP_FILE.read(file)).on("read", path)
}
