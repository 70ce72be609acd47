//! Finds and reads the files that a tool keeps its notes in.

use std::fs::{self, File};
use std::io::Read;
use std::path::{Path, PathBuf};

use super::formats::Format;
use crate::error::{Error, IoContext, Result};
use crate::limits::Limit;
use crate::store::Workspace;
use crate::{handoff, path};

const NOTES_FILE: Limit = Limit {
    bytes: 16 << 20,
    what: "a file to import",
};
const ADR_FOLDERS: [&str; 7] = [
    "docs/decisions",
    "doc/adr",
    "docs/adr",
    "docs/adrs",
    "doc/architecture/decisions",
    "docs/architecture/decisions",
    "adr",
];
/// Claude Code cuts a longer folder name here, and adds a hash.
const CLAUDE_NAME: usize = 200;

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
        self.in_tree.clone().unwrap_or_else(|| {
            let parts: Vec<_> = self
                .place
                .iter()
                .map(|part| part.to_string_lossy())
                .collect();
            let own = parts
                .iter()
                .rposition(|part| [".pi", ".apc", ".mulch"].contains(&part.as_ref()));
            parts[own.unwrap_or(parts.len().saturating_sub(1))..].join("/")
        })
    }

    pub fn read(&self, workspace: &Workspace) -> Result<Vec<u8>> {
        let place = self
            .in_tree
            .as_ref()
            .map_or_else(|| Ok(self.place.clone()), |path| workspace.locate(path))?;
        let mut bytes = Vec::new();
        let size = File::open(place).and_then(|file| {
            file.take(NOTES_FILE.bytes as u64 + 1)
                .read_to_end(&mut bytes)
        });
        size.and_then(|size| NOTES_FILE.admit(size))
            .on("read", self.shown())?;
        Ok(bytes)
    }
}

/// The files at `path`, which is a file, a folder of notes or another project; else those in the usual places.
pub fn find(workspace: &Workspace, format: Format, path: Option<&Path>) -> Result<Vec<NotesFile>> {
    let repo = &workspace.repo;
    let places = match (path, format) {
        (Some(path), _) => {
            let path = path.canonicalize().on("read", path)?;
            let usual: Vec<PathBuf> = usual(format, &path)
                .into_iter()
                .filter(|place| place.exists())
                .collect();
            if usual.is_empty() { vec![path] } else { usual }
        }
        (None, Format::Lpm) => handoff::folders(repo),
        (None, Format::Claude) => claude_folder(repo.main_checkout(), &workspace.root)
            .into_iter()
            .collect(),
        (None, _) => usual(format, &workspace.root),
    };
    let in_tree = |place: &Path| {
        path::within_tree(
            "",
            &place.strip_prefix(&workspace.root).ok()?.to_string_lossy(),
        )
    };
    let mut files = Vec::new();
    for place in &places {
        in_tree(place)
            .map(|path| workspace.locate(&path))
            .transpose()?;
        if place.is_dir() {
            walk(
                format,
                place,
                if matches!(format, Format::Lpm | Format::Claude) {
                    0
                } else {
                    3
                },
                &mut files,
            )?;
        } else if place.is_file() {
            files.push(place.clone());
        }
    }
    if files.is_empty() {
        let looked: Vec<String> = places
            .iter()
            .map(|place| {
                in_tree(place)
                    .filter(|path| !path.is_empty())
                    .unwrap_or(place.display().to_string())
            })
            .collect();
        let name = format.as_str();
        return Err(Error::refused(format!(
            "There are no {name} notes in {}.",
            looked.join(", ")
        ))
        .hint(format!(
            "Give their file or folder: `git memory import {name} PATH`."
        )));
    }
    files.sort();
    Ok(files
        .into_iter()
        .map(|place| NotesFile {
            in_tree: in_tree(&place),
            place,
        })
        .collect())
}

/// Where a tool keeps its notes in the project at `root`.
fn usual(format: Format, root: &Path) -> Vec<PathBuf> {
    let places: Vec<String> = match format {
        Format::Pi => vec![".pi/memory/memory.md".into()],
        Format::Apc => vec![".apc".into()],
        Format::Mulch => vec![".mulch/expertise".into(), ".mulch/archive".into()],
        Format::Adr => {
            let named = small_file(&root.join(".adr-dir"))
                .and_then(|named| path::within_tree("", named.trim()));
            named
                .filter(|named| !named.is_empty())
                .map_or(ADR_FOLDERS.map(String::from).into(), |named| vec![named])
        }
        Format::Lpm | Format::Claude => Vec::new(),
    };
    places.iter().map(|place| root.join(place)).collect()
}

/// The text of a tool's setting, unless it is missing or a link.
fn small_file(path: &Path) -> Option<String> {
    path.symlink_metadata().ok().filter(fs::Metadata::is_file)?;
    Some(crate::text::clean(&NOTES_FILE.read(File::open(path).ok()?).ok()?).into_owned())
}

/// The project's committed settings are not asked: a committed file never names a path outside the work tree.
fn claude_folder(project: &Path, root: &Path) -> Option<PathBuf> {
    let home = std::env::home_dir();
    let named = std::env::var_os("CLAUDE_CONFIG_DIR")
        .filter(|folder| !folder.is_empty())
        .map(PathBuf::from);
    let config = named.or_else(|| Some(home.as_ref()?.join(".claude")))?;
    let moved = |settings: PathBuf| {
        let settings: serde_json::Value = serde_json::from_str(&small_file(&settings)?).ok()?;
        let folder = settings["autoMemoryDirectory"].as_str()?;
        Some(
            folder
                .strip_prefix("~/")
                .zip(home.as_ref())
                .map_or(root.join(folder), |(rest, home)| home.join(rest)),
        )
    };
    let personal = [
        root.join(".claude/settings.local.json"),
        config.join("settings.json"),
    ];
    if let Some(folder) = personal
        .into_iter()
        .filter_map(|settings| settings.canonicalize().ok())
        .find_map(moved)
    {
        return Some(folder);
    }
    let name = project
        .to_string_lossy()
        .replace(|c: char| !c.is_ascii_alphanumeric(), "-");
    let projects = config.join("projects");
    let hashed = || {
        let start = name
            .get(..CLAUDE_NAME)
            .filter(|start| start.len() < name.len())?;
        let mut entries = fs::read_dir(&projects).ok()?.flatten();
        entries
            .find(|entry| entry.file_name().to_string_lossy().starts_with(start))
            .map(|entry| entry.path())
    };
    Some(
        hashed()
            .unwrap_or_else(|| projects.join(&name))
            .join("memory"),
    )
}

/// Collects the files of `format`, down to `depth` folders below. Links to folders are not followed.
fn walk(format: Format, folder: &Path, depth: usize, files: &mut Vec<PathBuf>) -> Result<()> {
    for entry in fs::read_dir(folder).on("read", folder)? {
        let entry = entry.on("read", folder)?;
        let (name, path) = (
            entry.file_name().to_string_lossy().into_owned(),
            entry.path(),
        );
        let kind = entry.file_type().on("read", &path)?;
        match name.starts_with('.') {
            false if kind.is_dir() && depth > 0 => walk(format, &path, depth - 1, files)?,
            false if format.reads(&name) && (path.is_file() || !path.exists()) => files.push(path),
            _ => {}
        }
    }
    Ok(())
}
