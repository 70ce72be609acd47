//! The parts of a clone's configuration that `init` changes.

use std::path::PathBuf;

use super::Repo;
use crate::error::Result;

impl Repo {
    /// Sets a key in this clone's own config.
    pub fn set_config(&self, key: &str, value: &str) -> Result<()> {
        self.git(&["config", "--local", "--replace-all", key, value])
            .run()
    }

    /// Removes a section from this clone's own config. Returns whether there was one.
    pub fn remove_config_section(&self, section: &str) -> bool {
        self.git(&["config", "--local", "--remove-section", section])
            .succeeds()
    }

    /// Where git looks for hooks.
    pub fn hooks_dir(&self) -> Result<PathBuf> {
        self.git(&["rev-parse", "--path-format=absolute", "--git-path", "hooks"])
            .text()
            .map(PathBuf::from)
    }

    /// Whether this git runs hooks that are named in its config.
    pub fn has_config_hooks(&self) -> bool {
        const USAGE_ERROR: i32 = 129;
        self.git(&["hook", "list", "pre-commit"])
            .output()
            .is_ok_and(|output| output.status.code() != Some(USAGE_ERROR))
    }

    /// Those of `paths` that the attributes don't route to the merge driver `driver`.
    pub fn not_merged_by<'a>(&self, driver: &str, paths: &[&'a str]) -> Result<Vec<&'a str>> {
        let answer = self
            .git(&["check-attr", "-z", "merge", "--"])
            .args(paths)
            .text()?;
        let values = answer.split('\0').skip(2).step_by(3);
        Ok(paths
            .iter()
            .zip(values)
            .filter(|(_, value)| *value != driver)
            .map(|(path, _)| *path)
            .collect())
    }

    pub fn is_ignored(&self, path: &str) -> bool {
        self.git(&["check-ignore", "--quiet", "--no-index", "--", path])
            .succeeds()
    }
}
