//! Sets a clone up, and takes that back.

pub mod attributes;
pub mod driver;
pub mod engines;
mod hook;
pub mod hook_files;
pub mod manager;
pub mod manual;

pub use hook::Hook;

use std::path::PathBuf;

use crate::git::Repo;

/// An empty file in the state directory: `init` has run here, or the user has been told that it is due.
const GREETED: &str = "greeted";

/// Whether to say that `init` is due. True at most once per clone.
pub fn claim_init_notice(repo: &Repo) -> bool {
    let path = repo.state_dir().join(GREETED);
    !path.exists()
        && std::fs::create_dir_all(repo.state_dir())
            .and_then(|()| std::fs::File::create_new(path))
            .is_ok()
        && !is_installed(repo)
}

/// Whether `init` has run in this clone.
pub fn is_installed(repo: &Repo) -> bool {
    driver::configured(repo).is_some()
}

/// A shell assignment after which this program is found, also by a desktop client with a bare PATH.
fn path_with_us() -> String {
    let real = std::env::current_exe()
        .ok()
        .and_then(|program| Some(program.parent()?.to_owned()));
    // A package manager's link outlives the versioned folder that it leads to.
    let mut directories: Vec<PathBuf> = directory_on_path().into_iter().chain(real).collect();
    directories.dedup();
    let word = |directory: &PathBuf| {
        let path = directory.to_string_lossy();
        // Git for Windows runs these lines in its own shell, where C:\bin is /C/bin.
        let path = if cfg!(windows) {
            format!("/{}", path.replacen(':', "", 1).replace('\\', "/"))
        } else {
            path.into()
        };
        format!(":{}", crate::text::shell_word(&path))
    };
    format!(
        "PATH=\"$PATH\"{}",
        directories.iter().map(word).collect::<String>()
    )
}

/// The directory on PATH in which this program's name is found.
fn directory_on_path() -> Option<PathBuf> {
    let program = std::env::current_exe().ok()?;
    let name = program.file_name()?;
    std::env::split_paths(&std::env::var_os("PATH")?)
        .find(|directory| directory.is_absolute() && directory.join(name).exists())
}
