//! Where this program is, for the lines that `init` installs and for its man pages.

use std::path::PathBuf;

/// A shell assignment after which this program is found, also by a desktop client with a bare PATH.
pub fn path_with_us() -> String {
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
pub fn directory_on_path() -> Option<PathBuf> {
    let program = std::env::current_exe().ok()?;
    let found = which::which_all_global(program.file_name()?)
        .ok()?
        .find(|found| found.is_absolute())?;
    Some(found.parent()?.to_owned())
}
