//! Our hooks, MCP server and skills in the settings of coding agents' engines.

mod entries;
mod json;
mod place;
mod skills;
mod status;

use std::path::{Path, PathBuf};

use serde_json::{Map, Value};

use crate::agents::engine::Engine;
use crate::error::{Error, Result};
use crate::text;

pub use entries::CODEX_SERVER;
pub use place::Place;
pub use status::{EngineStatus, Installed, Trust, block_for, status};

/// What installing did. One file's fault does not stop the others.
#[derive(Debug, Default)]
pub struct Changes {
    pub files: Vec<String>,
    /// Skills that stay as a person wrote them.
    pub kept: Vec<String>,
    /// The TOML file that still lacks [`CODEX_SERVER`].
    pub to_paste: Option<String>,
    pub faults: Vec<Error>,
}

impl Changes {
    fn note(&mut self, path: &Path, changed: Result<bool>) {
        match changed {
            Ok(true) => push_new(&mut self.files, path),
            Err(fault)
                if self
                    .faults
                    .iter()
                    .all(|known| known.message != fault.message) =>
            {
                self.faults.push(fault)
            }
            _ => {}
        }
    }
}

fn push_new(list: &mut Vec<String>, path: &Path) {
    let path = path.display().to_string();
    if !list.contains(&path) {
        list.push(path);
    }
}

/// Adds whatever `engines` lack in `place`.
pub fn install(place: &Place, engines: &[Engine]) -> Changes {
    let mut changes = Changes::default();
    for &engine in engines {
        let files = place.files(engine);
        changes.note(
            &files.hooks,
            edit(place, &files.hooks, |settings| {
                entries::add_hooks(settings, engine)
            }),
        );
        if engine == Engine::Codex {
            let present = status::has_server(place, engine);
            changes.to_paste =
                matches!(present, Ok(false)).then(|| files.mcp.display().to_string());
            changes.note(&files.mcp, present.map(|_| false));
        } else {
            changes.note(
                &files.mcp,
                edit(place, &files.mcp, |settings| {
                    entries::add_server(settings, engine)
                }),
            );
        }
        for (path, skill) in skill_files(&files.skills) {
            let new = skills::sealed(skill);
            let changed = place.read(&path).and_then(|old| match old {
                Some(old) if !skills::is_untouched(&old) => {
                    push_new(&mut changes.kept, &path);
                    Ok(false)
                }
                Some(old) if text::one_line(&text::clean(&old)) == text::one_line(&new) => {
                    Ok(false)
                }
                _ => place.write(&path, &new).map(|()| true),
            });
            changes.note(&path, changed);
        }
    }
    changes
}

/// Removes what [`install`] added for `engines`.
pub fn remove(place: &Place, engines: &[Engine]) -> Changes {
    let mut changes = Changes::default();
    // A file that can't be read, or doesn't name us, is none of our business.
    let holds = |path: &Path, test: fn(&str) -> bool| {
        place
            .read(path)
            .ok()
            .flatten()
            .is_some_and(|text| test(&text))
    };
    for &engine in engines {
        let files = place.files(engine);
        if holds(&files.hooks, |text| text.contains("memory agent-hook")) {
            let changed = edit(place, &files.hooks, |settings| {
                entries::remove_hooks(settings, engine);
                Ok(())
            });
            changes.note(&files.hooks, changed);
        }
        if engine != Engine::Codex && holds(&files.mcp, |text| text.contains("\"git-memory\"")) {
            let changed = edit(place, &files.mcp, |settings| {
                entries::remove_server(settings);
                Ok(())
            });
            changes.note(&files.mcp, changed);
        }
        let still_needs_them = |other: Engine| {
            let theirs = place.files(other);
            !engines.contains(&other)
                && theirs.skills == files.skills
                && holds(&theirs.hooks, |text| text.contains("memory agent-hook"))
        };
        if !Engine::ALL.into_iter().any(still_needs_them) {
            for (path, _) in
                skill_files(&files.skills).filter(|(path, _)| holds(path, skills::is_untouched))
            {
                changes.note(&path, place.remove(&path).map(|()| true));
            }
        }
    }
    changes
}

fn skill_files(directory: &Path) -> impl Iterator<Item = (PathBuf, &'static str)> {
    skills::SKILLS
        .into_iter()
        .map(move |(name, skill)| (directory.join(name).join("SKILL.md"), skill))
}

/// Applies `change` to a settings file, and says whether that made a difference. A file left empty is removed.
fn edit(
    place: &Place,
    path: &Path,
    change: impl FnOnce(&mut Map<String, Value>) -> Result<(), entries::WrongShape>,
) -> Result<bool> {
    let (source, old) = place.settings(path)?;
    let mut new = old.clone();
    change(&mut new).map_err(|fault| {
        Error::failed(format!("{}: {fault}.", path.display()))
            .hint("It was left alone. Mend it and run the command again.")
    })?;
    if new == old {
        return Ok(false);
    }
    if new.is_empty() && !place.is_link(path) {
        place.remove(path)?;
    } else {
        place.write(path, &json::rewrite(&source, &Value::Object(new)))?;
    }
    Ok(true)
}
