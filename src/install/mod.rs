//! Sets a clone up, and takes that back.

pub mod attributes;
pub mod driver;
pub mod engines;
mod hook;
pub mod hook_files;
pub mod manager;
pub mod manual;

pub use hook::Hook;

use crate::git::Repo;

/// An empty file in the state directory: `init` has run here, or the user has been told that it is due.
const GREETED: &str = "greeted";

/// Whether to say that `init` is due. True at most once per clone.
pub fn claim_init_notice(repo: &Repo) -> bool {
    let path = repo.state_dir().join(GREETED);
    !path.exists() && std::fs::create_dir_all(repo.state_dir()).and_then(|()| std::fs::File::create_new(path)).is_ok()
}

/// Whether `init` has run in this clone.
pub fn is_installed(repo: &Repo) -> bool {
    driver::configured(repo).is_some()
}

/// A shell assignment after which this program is found, also by a desktop client with a bare PATH.
fn path_with_us() -> String {
    let directory =
        std::env::current_exe().ok().and_then(|program| Some(program.parent()?.to_string_lossy().into_owned()));
    // Git for Windows runs these lines in its own shell, where C:\bin is /C/bin.
    let directory = directory
        .map(|path| if cfg!(windows) { format!("/{}", path.replacen(':', "", 1).replace('\\', "/")) } else { path });
    format!("PATH=\"$PATH\":{}", crate::text::shell_word(&directory.unwrap_or_else(|| "/usr/local/bin".into())))
}
