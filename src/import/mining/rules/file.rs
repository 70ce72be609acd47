//! Which files hold instructions, and what part of the repository each governs. Pure.

use crate::fact::{Document, ParseError};
use crate::path;

/// Names that count in any folder, in lower case.
const NAMES: [&str; 8] = [
    "agents.md",
    "agents.override.md",
    "claude.md",
    "gemini.md",
    ".cursorrules",
    ".clinerules",
    ".windsurfrules",
    "copilot-instructions.md",
];

/// Folders in which every text file counts.
const FOLDERS: [&str; 8] = [
    ".cursor/rules/",
    ".github/instructions/",
    ".claude/rules/",
    ".agents/rules/",
    ".clinerules/",
    ".windsurf/rules/",
    ".serena/memories/",
    SOLUTIONS,
];
const SOLUTIONS: &str = "docs/solutions/";

/// A file in one of these governs the folder above.
const SETTINGS_FOLDERS: [&str; 3] = [".claude", ".gemini", ".github"];

/// The keys by which Cursor and Windsurf, Copilot, and Claude and Cline limit a file to some paths.
const GLOB_KEYS: [&str; 3] = ["globs", "applyTo", "paths"];

#[derive(Debug, PartialEq, Eq)]
pub struct RulesFile {
    pub path: String,
    /// The folder that it governs. Empty for the whole repository.
    pub folder: String,
    /// Whether it tells the story of one solved problem, of which only the lesson lasts.
    pub is_solution: bool,
}

impl RulesFile {
    pub fn recognise(path: &str) -> Option<Self> {
        let lower = path.to_ascii_lowercase();
        let name = path::file_name(&lower);
        let governing = |folder: &str, is_solution| Self {
            path: path.into(),
            folder: folder.trim_end_matches('/').into(),
            is_solution,
        };
        if [".md", ".mdc", ".txt"]
            .iter()
            .any(|ending| name.ends_with(ending))
            && name != "readme.md"
        {
            for known in FOLDERS {
                // With the slash before it, the offset is that of the folder in `path`.
                if let Some(start) = format!("/{lower}").find(&format!("/{known}")) {
                    return Some(governing(&path[..start], known == SOLUTIONS));
                }
            }
        }
        // `docs/agents.md` and `docs/models/gemini.md` are pages of a manual. Engines read the capitals.
        let is_page =
            name.ends_with(".md") && path.ends_with(name) && name != "copilot-instructions.md";
        if !NAMES.contains(&name) || (is_page && name != path) {
            return None;
        }
        let folder = path[..path.len() - name.len()].trim_end_matches('/');
        let above = SETTINGS_FOLDERS
            .iter()
            .find(|own| path::ends_with(folder, own));
        // A `.github/AGENTS.md` is about the workflows beside it, like any nested file.
        match above {
            Some(own) if name != "agents.md" => {
                Some(governing(&folder[..folder.len() - own.len()], false))
            }
            _ => Some(governing(folder, false)),
        }
    }

    /// A file that the user named.
    pub fn named(path: &str) -> Self {
        Self::recognise(path).unwrap_or_else(|| Self {
            path: path.into(),
            folder: String::new(),
            is_solution: false,
        })
    }

    /// The folder or the globs that its rules are limited to. Empty if they hold everywhere.
    pub fn scope(&self, source: &str) -> Result<Vec<String>, ParseError> {
        let mut globs = Vec::new();
        let mut is_always = false;
        for entry in Document::parse(source)?
            .iter()
            .flat_map(|front| &front.entries)
        {
            let is = |key: &str| {
                entry
                    .name()
                    .is_some_and(|name| name.eq_ignore_ascii_case(key))
            };
            if GLOB_KEYS.into_iter().any(is) {
                globs.extend(entry.list()?);
            } else if is("alwaysApply") {
                is_always = entry.word()?.eq_ignore_ascii_case("true");
            }
        }
        if is_always
            || globs
                .iter()
                .any(|glob| ["*", "**", "**/*"].contains(&glob.as_str()))
        {
            globs.clear();
        }
        let mut scope = Vec::new();
        for glob in globs.iter().filter(|glob| !glob.starts_with('!')) {
            scope.extend(path::within_tree(
                &self.folder,
                glob.trim_start_matches('/'),
            ));
        }
        if scope.is_empty() && !self.folder.is_empty() {
            scope.push(self.folder.clone());
        }
        Ok(scope)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_tools_files_govern_their_own_folder() {
        for (path, folder) in [
            ("AGENTS.md", Some("")),
            ("claude.md", Some("")),
            (".claude/CLAUDE.md", Some("")),
            ("web/GEMINI.md", Some("web")),
            (".github/copilot-instructions.md", Some("")),
            (".github/AGENTS.md", Some(".github")),
            ("web/.cursor/rules/ui/forms.mdc", Some("web")),
            (".clinerules", Some("")),
            (".clinerules/style.md", Some("")),
            (".serena/memories/style.md", Some("")),
            ("docs/agents.md", None),
            ("CLAUDE.local.md", None),
            ("mydocs/solutions/a.md", None),
        ] {
            let found = RulesFile::recognise(path);
            assert_eq!(
                found.as_ref().map(|file| file.folder.as_str()),
                folder,
                "{path}"
            );
        }
    }

    #[test]
    fn globs_are_read_in_each_tools_spelling() {
        let file = RulesFile::named("web/.cursor/rules/a.mdc");
        let scope = |front: &str| file.scope(&format!("---\n{front}\n---\n")).unwrap();
        for front in [
            "globs: *.ts,src/*.{js,jsx}",
            "applyTo: \"*.ts, src/*.{js,jsx}\"",
            "paths:\n  - \"*.ts\"\n  - src/*.{js,jsx}",
            "globs: [\"*.ts\", \"src/*.{js,jsx}\"]\nalwaysApply: false",
        ] {
            assert_eq!(scope(front), ["web/*.ts", "web/src/*.{js,jsx}"], "{front}");
        }
        for front in ["globs:", "applyTo: '**'", "globs: *.ts\nalwaysApply: true"] {
            assert_eq!(scope(front), ["web"], "{front}");
        }
    }
}
