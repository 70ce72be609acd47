//! The merge driver's entry in a clone's config.

use crate::error::Result;
use crate::git::Repo;

pub const NAME: &str = "memory";

/// A driver that is missing or crashes leaves our side without markers, and `git add` would then
/// lose theirs. So anything but success (0) or markers written (10) falls back to git's own merge.
const COMMAND: &str = "git-memory merge-driver %O %A %B %L %P %S %X %Y; case $? in 0) exit 0;; 10) exit 1;; esac; \
                       git merge-file --marker-size=%L -L ours -L base -L theirs %A %O %B || exit 1";

pub fn configured(repo: &Repo) -> Result<Option<&str>> {
    Ok(repo.config()?.get("merge.memory.driver"))
}

pub fn install(repo: &Repo) -> Result<()> {
    let command = format!(
        "{}; {COMMAND}",
        crate::program::path_with_us().replace('%', "%%")
    );
    if configured(repo)? != Some(&command) || repo.config()?.get("merge.memory.name").is_none() {
        // A name without a driver is fatal to every merge, so the driver comes first.
        repo.set_config("merge.memory.driver", &command)?;
        repo.set_config(
            "merge.memory.name",
            "git-memory facts and their generated block",
        )?;
    }
    Ok(())
}

/// Returns whether it was configured.
pub fn uninstall(repo: &Repo) -> Result<bool> {
    repo.remove_config_section("merge.memory")
}
