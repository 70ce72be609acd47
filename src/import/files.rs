//! Finds and reads the files that a tool keeps its notes in.

use std::fs::{self, File};
use std::io::Read;
use std::path::{Path, PathBuf};

use super::formats::Format;
use super::places;
use crate::error::{Error, IoContext, Result};
use crate::limits::Limit;
use crate::path;
use crate::store::Workspace;

const NOTES_FILE: Limit = Limit {
    bytes: 16 << 20,
    what: "a file to import",
};

pub struct NotesFile {
    pub place: PathBuf,
    /// From the top of the work tree, if it lies there.
    pub in_tree: Option<String>,
}

impl NotesFile {
    /// The path for messages.
    pub fn shown(&self) -> String {
        self.in_tree
            .clone()
            .unwrap_or_else(|| self.place.display().to_string())
    }

    /// The path for a fact to cite. Of one outside the work tree, that is only the part that the tool chose.
    pub fn cited(&self) -> String {
        if let Some(path) = &self.in_tree {
            return path.clone();
        }
        // `/home/dana/shop/.pi/memory/memory.md` must not bring a user's name into the store.
        let parts: Vec<_> = self
            .place
            .iter()
            .map(|part| part.to_string_lossy())
            .collect();
        let own = parts
            .iter()
            .rposition(|part| [".pi", ".apc", ".mulch"].contains(&part.as_ref()));
        // In `0007-queue/README.md`, the folder names the record.
        let is_index = self
            .place
            .file_stem()
            .is_some_and(|stem| stem.eq_ignore_ascii_case("readme") || stem == "index");
        let kept = if is_index { 2 } else { 1 };
        parts[own.unwrap_or(parts.len().saturating_sub(kept))..].join("/")
    }

    pub fn read(&self, workspace: &Workspace) -> Result<Vec<u8>> {
        let place = match &self.in_tree {
            Some(path) => workspace.locate(path)?,
            None => self.place.clone(),
        };
        let mut bytes = Vec::new();
        let file = File::open(place).on("read", self.shown())?;
        let size = file
            .take(NOTES_FILE.bytes as u64 + 1)
            .read_to_end(&mut bytes);
        size.and_then(|size| NOTES_FILE.admit(size))
            .on("read", self.shown())?;
        Ok(bytes)
    }
}

/// The files at `path`, which is a file, a folder of notes or another project; else those in the usual places.
pub fn find(workspace: &Workspace, format: Format, path: Option<&Path>) -> Result<Vec<NotesFile>> {
    let places = match path {
        Some(path) => places::at(format, path)?,
        None => places::usual(workspace, format)?,
    };
    let depth = match format {
        Format::Lpm | Format::Claude => 0,
        _ => 3,
    };
    let mut found = Vec::new();
    for place in &places {
        // A committed link from `.mulch` to a home folder is not followed.
        if let Some(path) = in_tree(workspace, place) {
            workspace.locate(&path)?;
        }
        if place.is_dir() {
            walk(format, place, depth, &mut found)?;
        } else if place.is_file() {
            found.push(place.clone());
        }
    }
    // With the records at the top of the repository, the store and the block are among them.
    found.retain(|place| in_tree(workspace, place).is_none_or(|path| !is_ours(workspace, &path)));
    if found.is_empty() {
        return Err(none_in(workspace, format, &places));
    }
    found.sort();
    found.dedup();
    let file = |place: PathBuf| NotesFile {
        in_tree: in_tree(workspace, &place),
        place,
    };
    Ok(found.into_iter().map(file).collect())
}

fn in_tree(workspace: &Workspace, place: &Path) -> Option<String> {
    match place.strip_prefix(&workspace.root) {
        Ok(relative) => path::within_tree("", &relative.to_string_lossy()),
        Err(_) => None,
    }
}

fn is_ours(workspace: &Workspace, path: &str) -> bool {
    let settings = &workspace.settings;
    path::is_within(path, &settings.dir) || settings.map_files.iter().any(|file| file == path)
}

fn none_in(workspace: &Workspace, format: Format, places: &[PathBuf]) -> Error {
    let mut looked = Vec::new();
    for place in places {
        looked.push(match in_tree(workspace, place) {
            Some(path) if !path.is_empty() => path,
            _ => place.display().to_string(),
        });
    }
    let (name, looked) = (format.as_str(), looked.join(", "));
    Error::refused(format!("There are no {name} notes in {looked}.")).hint(format!(
        "Give their file or folder: `git memory import {name} PATH`."
    ))
}

/// Collects the files of `format`, down to `depth` folders below. Links to folders are not followed.
fn walk(format: Format, folder: &Path, depth: usize, files: &mut Vec<PathBuf>) -> Result<()> {
    for entry in fs::read_dir(folder).on("read", folder)? {
        let entry = entry.on("read", folder)?;
        let (name, path) = (
            entry.file_name().to_string_lossy().into_owned(),
            entry.path(),
        );
        if name.starts_with('.') || name == "node_modules" {
            continue;
        }
        if entry.file_type().on("read", &path)?.is_dir() {
            if depth > 0 {
                walk(format, &path, depth - 1, files)?;
            }
        // A link that leads nowhere is kept, so that reading it reports it.
        } else if format.reads(&path) && (path.is_file() || !path.exists()) {
            files.push(path);
        }
    }
    Ok(())
}
