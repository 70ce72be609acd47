//! The two places that hold engines' settings, and how files are read and written there.

use std::fs::{self, File};
use std::path::{Path, PathBuf};

use serde_json::{Map, Value};

use super::json;
use crate::agents::engine::{Engine, Files};
use crate::error::{self, Error, IoContext, Result};
use crate::limits::Limit;
use crate::store::disk::Lock;
use crate::store::{self, Workspace};

const SETTINGS_FILE: Limit = Limit {
    bytes: 16 << 20,
    what: "an engine's settings",
};

pub enum Place<'a> {
    /// The work tree, whose files the team shares.
    Project(&'a Workspace),
    /// The home directory, for all of one person's repositories.
    User(PathBuf),
}

impl Place<'_> {
    pub fn user() -> Result<Self> {
        let home = std::env::home_dir().filter(|home| home.is_absolute());
        home.map(Self::User)
            .ok_or_else(|| Error::failed("There is no home directory.").hint("Set HOME."))
    }

    pub(super) fn files(&self, engine: Engine) -> Files {
        match self {
            Self::Project(_) => engine.project_files(),
            Self::User(home) => engine.user_files(home),
        }
    }

    /// A person's own links, as into a dotfiles repository, are followed. A repository's stay inside it.
    fn locate(&self, path: &Path) -> Result<PathBuf> {
        match self {
            Self::Project(workspace) => workspace.locate(&path.to_string_lossy()),
            Self::User(_) => Ok(path.canonicalize().unwrap_or_else(|_| path.into())),
        }
    }

    pub(super) fn read(&self, path: &Path) -> Result<Option<String>> {
        error::if_exists(File::open(self.locate(path)?).and_then(|file| SETTINGS_FILE.read(file)))
            .on("read", path)
    }

    /// A settings file's text and content. A missing one is empty.
    pub(super) fn settings(&self, path: &Path) -> Result<(String, Map<String, Value>)> {
        let source = self.read(path)?.unwrap_or_default();
        let settings = json::parse(&source).map_err(|cause| {
            Error::failed(format!("{} is not a JSON object: {cause}.", path.display()))
                .hint("It was left alone. Mend it (JSON has no comments or trailing commas) and run the command again.")
        })?;
        Ok((source, settings))
    }

    pub(super) fn write(&self, path: &Path, content: &str) -> Result<()> {
        let real = self.locate(path)?;
        match self {
            Self::Project(workspace) => Lock::take(&workspace.repo)?.write(&real, content),
            Self::User(_) => {
                let old = fs::metadata(&real).ok();
                store::replace_unlocked(&real, content.as_bytes()).on("write", path)?;
                old.map_or(Ok(()), |old| fs::set_permissions(&real, old.permissions()))
                    .on("write", path)
            }
        }
    }

    /// Removes a file, and the directories that held nothing else.
    pub(super) fn remove(&self, path: &Path) -> Result<()> {
        let real = self.locate(path)?;
        fs::remove_file(&real).on("remove", path)?;
        let top = match self {
            Self::Project(workspace) => &workspace.root,
            Self::User(home) => home,
        };
        let mut parents = real
            .ancestors()
            .skip(1)
            .take_while(|parent| parent.starts_with(top) && parent != top);
        let _ = parents.try_for_each(fs::remove_dir);
        Ok(())
    }

    pub(super) fn is_link(&self, path: &Path) -> bool {
        match self {
            Self::Project(workspace) => workspace.root.join(path).is_symlink(),
            Self::User(_) => path.is_symlink(),
        }
    }
}
