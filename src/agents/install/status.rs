//! What each engine has installed, whether it trusts the repository, and whether it loads the block.

use std::path::Path;

use serde::Serialize;
use serde_json::Value;

use super::{Place, entries, skill_files};
use crate::agents::engine::Engine;
use crate::error::{Error, Result};
use crate::store::Workspace;
use crate::{block, config, limits, text};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Installed {
    No,
    /// Some of the events or skills are missing.
    Partly,
    User,
    Project,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Trust {
    Granted,
    Needed,
    /// The engine keeps its grants where we can't check them.
    Unknown,
}

#[derive(Clone, Debug, Serialize)]
pub struct EngineStatus {
    pub engine: Engine,
    /// Whether its program or its settings were found.
    pub in_use: bool,
    pub hooks: Installed,
    pub mcp: Installed,
    pub skills: Installed,
    pub trust: Trust,
    /// How to give the trust that the installed hooks may still lack.
    pub grant: Option<&'static str>,
    /// Whether an instruction file that it loads holds the block.
    pub loads_block: bool,
    /// Its settings files that can't be read.
    pub faults: Vec<String>,
}

/// The state of every engine. Reads files and runs nothing.
pub fn status(workspace: &Workspace) -> Vec<EngineStatus> {
    let (project, user) = (Place::Project(workspace), Place::user().ok());
    let home = std::env::home_dir();
    let of = |engine: Engine| {
        let mut faults = Vec::new();
        let mut best = |present: &dyn Fn(&Place) -> Result<(usize, usize)>| {
            let places = [
                (Some(&project), Installed::Project),
                (user.as_ref(), Installed::User),
            ];
            let found = places
                .into_iter()
                .filter_map(|(place, whole)| match present(place?) {
                    Ok((0, _)) => None,
                    Ok((have, want)) => Some(if have == want {
                        whole
                    } else {
                        Installed::Partly
                    }),
                    Err(fault) => {
                        faults.extend(
                            Some(fault.message).filter(|message| !faults.contains(message)),
                        );
                        None
                    }
                });
            found.max().unwrap_or(Installed::No)
        };
        let hooks = best(&|place| {
            let (_, settings) = place.settings(&place.files(engine).hooks)?;
            let wanted = engine.hooked_events().len();
            Ok((
                wanted - entries::missing_hooks(&settings, engine).len(),
                wanted,
            ))
        });
        let mcp = best(&|place| Ok((has_server(place, engine)?.into(), 1)));
        let skills = best(&|place| {
            let read: Vec<_> = skill_files(&place.files(engine).skills)
                .map(|(path, _)| place.read(&path))
                .collect::<Result<_>>()?;
            Ok((read.iter().flatten().count(), read.len()))
        });
        let trust = user
            .as_ref()
            .and_then(|user| trust(engine, user, &workspace.root))
            .unwrap_or(Trust::Unknown);
        EngineStatus {
            engine,
            in_use: engine.is_in_use(Some(&workspace.root), home.as_deref()),
            hooks,
            mcp,
            skills,
            trust,
            grant: (hooks != Installed::No && trust != Trust::Granted).then(|| grant(engine)),
            loads_block: block_for(workspace, engine).is_some(),
            faults,
        }
    };
    Engine::ALL.into_iter().map(of).collect()
}

pub(super) fn has_server(place: &Place, engine: Engine) -> Result<bool> {
    let path = place.files(engine).mcp;
    if engine != Engine::Codex {
        return Ok(entries::has_server(&place.settings(&path)?.1));
    }
    let source = place.read(&path)?.unwrap_or_default();
    let settings: toml::Table =
        text::clean(&source)
            .parse()
            .map_err(|cause: toml::de::Error| {
                Error::failed(format!(
                    "{} is not TOML: {}.",
                    path.display(),
                    cause.message()
                ))
                .hint("Mend it, or Codex won't start.")
            })?;
    Ok(settings
        .get("mcp_servers")
        .is_some_and(|servers| servers.get(entries::NAME).is_some()))
}

fn grant(engine: Engine) -> &'static str {
    match engine {
        Engine::Claude => {
            "Start `claude` here, trust the folder and approve the git-memory server."
        }
        Engine::Codex => {
            "Start `codex` here, trust the project and approve each hook under /hooks."
        }
        Engine::Gemini => "Start `gemini` here and trust the folder.",
        Engine::Antigravity => "Open this folder in Antigravity and trust the workspace.",
        Engine::Cursor => "Open this folder in Cursor and trust the workspace.",
    }
}

/// What the engine's own records say about `root`, if they can be read.
fn trust(engine: Engine, user: &Place, root: &Path) -> Option<Trust> {
    let Place::User(home) = user else { return None };
    let read = |path: &Path| {
        user.settings(path)
            .ok()
            .map(|(_, settings)| Value::Object(settings))
    };
    let granted = match engine {
        Engine::Claude => {
            let state = read(&user.files(engine).mcp)?;
            root.ancestors().any(|folder| {
                state["projects"][&*folder.to_string_lossy()]["hasTrustDialogAccepted"] == true
            })
        }
        Engine::Gemini => {
            let is_off =
                read(&user.files(engine).hooks)?["security"]["folderTrust"]["enabled"] == false;
            let rules = read(&engine.user_dir(home).join("trustedFolders.json"))?;
            let covering = rules.as_object()?.iter().filter(|(folder, rule)| {
                let folder = Path::new(folder);
                root.starts_with(
                    folder
                        .parent()
                        .filter(|_| **rule == "TRUST_PARENT")
                        .unwrap_or(folder),
                )
            });
            is_off
                || covering
                    .max_by_key(|(folder, _)| folder.len())
                    .is_some_and(|(_, rule)| rule != "DO_NOT_TRUST")
        }
        Engine::Antigravity => {
            let settings = read(&home.join(".gemini/antigravity-cli/settings.json"))?;
            settings["trustedWorkspaces"]
                .as_array()?
                .iter()
                .filter_map(Value::as_str)
                .any(|folder| root.starts_with(folder))
        }
        // Codex approves each hook by a hash of its own making, and Cursor keeps a database.
        Engine::Codex | Engine::Cursor => return None,
    };
    Some(if granted {
        Trust::Granted
    } else {
        Trust::Needed
    })
}

/// The block that `engine` loads by itself, if it loads one.
pub fn block_for(workspace: &Workspace, engine: Engine) -> Option<String> {
    let block =
        |file: &str| Some(text::clean(&file[block::locate(file).ok()??.inner]).into_owned());
    let read = |name: &&str| workspace.read(name, limits::MAP_FILE).ok().flatten();
    let mut groups = engine
        .instruction_files()
        .iter()
        .map(|names| names.iter().filter_map(read).collect::<Vec<_>>());
    let loaded = groups.find(|files| !files.is_empty()).unwrap_or_default();
    loaded.iter().find_map(|file| block(file)).or_else(|| {
        // A team that chose a file of its own for the block knows how its engines come to load it.
        let is_reached = |path: &str| {
            !config::DEFAULT_MAP_FILES.contains(&path)
                || loaded.iter().any(|file| file.contains(path))
        };
        let targets = crate::block::work_tree_targets(workspace).ok()?;
        targets
            .iter()
            .filter(|target| is_reached(&target.path))
            .find_map(|target| block(target.content.as_deref()?))
    })
}
