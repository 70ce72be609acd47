//! The commands that build files define.

mod compiled;
mod just;
mod make;
mod node;
mod python;

use std::collections::BTreeSet;

use super::{Derived, Tree, code, is_aside, listed};
use crate::fact::Source;

const HEADING: &str = "Build, test and task commands:";
const MOST_COMMANDS: usize = 8;
const MOST_FOLDERS: usize = 6;

/// The commands that a file's text gives, or what is wrong with it.
type Commands = Result<Vec<String>, String>;
type Reader = fn(&Folder, &str) -> Commands;

/// Each tool's files, of which the first that exists counts. Task runners lead, since they wrap the others.
const TOOLS: [&[(&str, Reader)]; 8] = [
    &[
        ("justfile", just::read),
        ("Justfile", just::read),
        ("JUSTFILE", just::read),
        (".justfile", just::read),
    ],
    &[
        ("GNUmakefile", make::read),
        ("makefile", make::read),
        ("Makefile", make::read),
    ],
    &[("Cargo.toml", compiled::cargo)],
    &[("go.mod", compiled::go)],
    &[("pom.xml", compiled::maven)],
    &[
        ("build.gradle.kts", compiled::gradle),
        ("build.gradle", compiled::gradle),
        ("settings.gradle.kts", compiled::gradle),
        ("settings.gradle", compiled::gradle),
    ],
    &[
        ("pyproject.toml", python::pyproject),
        ("Pipfile", python::pipfile),
        ("setup.py", python::setup),
        ("requirements.txt", python::requirements),
    ],
    &[("package.json", node::read)],
];

/// The tasks that a newcomer looks for, in that order.
const USUAL: [&str; 15] = [
    "build",
    "test",
    "check",
    "lint",
    "typecheck",
    "fmt",
    "format",
    "dev",
    "start",
    "run",
    "serve",
    "ci",
    "all",
    "setup",
    "install",
];

/// The folder that holds a build file.
struct Folder<'a> {
    tree: &'a Tree<'a>,
    /// Empty, or ending in a slash.
    prefix: &'a str,
}

impl Folder<'_> {
    fn has(&self, name: &str) -> bool {
        self.tree.has(&format!("{}{name}", self.prefix))
    }

    /// The text of a file that only adds detail: empty if it is absent or unreadable.
    fn glance(&self, name: &str) -> String {
        self.has(name)
            .then(|| self.tree.read(&format!("{}{name}", self.prefix)).ok())
            .flatten()
            .unwrap_or_default()
    }

    /// This folder, then the top, where a workspace keeps its lock file.
    fn and_top(&self) -> [Folder<'_>; 2] {
        [self.prefix, ""].map(|prefix| Folder {
            tree: self.tree,
            prefix,
        })
    }
}

pub fn derive(tree: &Tree) -> Derived {
    let mut derived = Derived::default();
    let unmet: Vec<_> = TOOLS
        .iter()
        .filter(|files| !read(&Folder { tree, prefix: "" }, files, &mut derived))
        .collect();
    // A tool that has nothing at the top may have its projects one level down, as in `backend/` and `web/`.
    let folders: BTreeSet<&str> = tree
        .paths
        .iter()
        .filter_map(|path| Some(&path[..=path.find('/')?]))
        .collect();
    for files in unmet {
        let own = folders
            .iter()
            .filter(|prefix| !is_aside(prefix.trim_end_matches('/')));
        own.filter(|prefix| read(&Folder { tree, prefix }, files, &mut derived))
            .take(MOST_FOLDERS)
            .for_each(drop);
    }
    derived
}

/// Returns whether the folder has a file of this tool that gives commands.
fn read(folder: &Folder, files: &[(&str, Reader)], derived: &mut Derived) -> bool {
    let Some((name, reader)) = files.iter().find(|(name, _)| folder.has(name)) else {
        return false;
    };
    let path = format!("{}{name}", folder.prefix);
    match folder
        .tree
        .read(&path)
        .and_then(|text| reader(folder, &text))
    {
        Ok(commands) if commands.is_empty() => false,
        Ok(commands) => {
            let place = if folder.prefix.is_empty() {
                ""
            } else {
                ", in its folder"
            };
            let commands = listed(commands.iter().map(|command| code(command)), MOST_COMMANDS);
            derived.state(HEADING, &format!("{}{place}: {commands}", code(&path)));
            derived.sources.push(Source::file(&path));
            true
        }
        Err(cause) => {
            derived.skip(&path, &cause);
            false
        }
    }
}

/// One command for each task, the usual ones first. A task is its name and then any arguments.
///
/// The order in the file plays no part, and a name that a shell would read as more than a word is left out.
fn tasks(runner: &str, tasks: impl IntoIterator<Item = impl AsRef<str>>) -> Vec<String> {
    let ranked = tasks.into_iter().filter_map(|task| {
        let task = task.as_ref();
        let name = task.split(' ').next()?;
        let is_word = name.starts_with(char::is_alphanumeric)
            && name.len() <= 60
            && name
                .chars()
                .all(|c| c.is_alphanumeric() || "-_:./".contains(c));
        let exact = USUAL.iter().position(|usual| *usual == name);
        let related = USUAL
            .iter()
            .position(|usual| name.split(['-', '_', ':']).any(|part| part == *usual));
        is_word.then(|| {
            (
                exact.unwrap_or(USUAL.len()),
                related.is_none(),
                format!("{runner} {task}"),
            )
        })
    });
    ranked
        .collect::<BTreeSet<_>>()
        .into_iter()
        .map(|(.., command)| command)
        .collect()
}

fn parse_toml(text: &str) -> Result<toml::Value, String> {
    text.parse::<toml::Table>()
        .map(toml::Value::Table)
        .map_err(|fault| {
            let line = crate::text::line_at(
                text,
                fault.span().map_or(0, |span| span.start.min(text.len())),
            );
            format!("{} on line {line}", fault.message())
        })
}

#[cfg(test)]
mod tests;
