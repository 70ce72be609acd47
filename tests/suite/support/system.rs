//! What a scratch world does differently on Unix and on Windows.

use std::path::{Path, PathBuf};

#[cfg(unix)]
pub use unix::*;
#[cfg(windows)]
pub use windows::*;

/// One of this machine's programs.
pub fn find(program: &str) -> Option<PathBuf> {
    let own = std::env::var_os("PATH")?;
    let mut folders: Vec<PathBuf> = std::env::split_paths(&own).collect();
    if program != "git" {
        folders.splice(0..0, ["/usr/bin", "/bin"].map(PathBuf::from));
    }
    find_in(&folders, program)
}

pub fn find_in(folders: &[PathBuf], program: &str) -> Option<PathBuf> {
    let name = format!("{program}{}", std::env::consts::EXE_SUFFIX);
    let mut candidates = folders.iter().map(|folder| folder.join(&name));
    candidates.find(|path| path.is_file())
}

/// The git under test.
fn git() -> PathBuf {
    let named = std::env::var_os("GIT_MEMORY_TEST_GIT").map(PathBuf::from);
    named.or_else(|| find("git")).unwrap()
}

/// The path without links, as git prints it.
pub fn real(path: &Path) -> PathBuf {
    let real = path.canonicalize().unwrap();
    real.to_str().unwrap().trim_start_matches(r"\\?\").into()
}

#[cfg(unix)]
mod unix {
    use std::fs;
    use std::os::unix::fs::PermissionsExt;
    pub use std::os::unix::fs::symlink;
    use std::path::{Path, PathBuf};

    /// The only programs that a test can reach, besides git and the binary. No real engine is among them.
    const TOOLS: [&str; 27] = [
        "sh", "bash", "env", "cat", "sed", "grep", "awk", "tr", "cut", "head", "tail", "sort",
        "wc", "basename", "dirname", "expr", "mkdir", "rm", "mv", "cp", "ls", "touch", "sleep",
        "uname", "true", "false", "python3",
    ];

    /// The variables that a program needs to start at all.
    pub const KEPT_VARIABLES: [&str; 0] = [];

    /// Puts the programs that every test needs into a world's `bin`.
    pub fn fill(bin: &Path, ours: &Path) {
        for tool in TOOLS {
            if let Some(found) = super::find(tool) {
                symlink(found, bin.join(tool)).unwrap();
            }
        }
        symlink(super::git(), bin.join("git")).unwrap();
        symlink(ours, bin.join("git-memory")).unwrap();
    }

    /// The folders of a world's PATH.
    pub fn search_path(bin: PathBuf) -> Vec<PathBuf> {
        vec![bin]
    }

    pub fn make_executable(path: &Path) {
        fs::set_permissions(path, fs::Permissions::from_mode(0o755)).unwrap();
    }
}

#[cfg(windows)]
mod windows {
    use std::os::windows::fs::{symlink_dir, symlink_file};
    use std::path::{Path, PathBuf};
    use std::{fs, io};

    pub const KEPT_VARIABLES: [&str; 3] = ["SYSTEMROOT", "COMSPEC", "PATHEXT"];

    /// Needs Developer Mode, or an administrator.
    pub fn symlink(target: impl AsRef<Path>, link: impl AsRef<Path>) -> io::Result<()> {
        let target: PathBuf = target.as_ref().components().collect();
        if link.as_ref().with_file_name(&target).is_dir() {
            symlink_dir(target, link)
        } else {
            symlink_file(target, link)
        }
    }

    pub fn fill(bin: &Path, ours: &Path) {
        fs::copy(ours, bin.join("git-memory.exe")).unwrap();
    }

    /// Git and its shell tools load libraries from beside them, so they stay in the folders of Git
    /// for Windows. No real engine is installed there.
    pub fn search_path(bin: PathBuf) -> Vec<PathBuf> {
        let git = super::git();
        let top = git.ancestors().find(|top| top.join("cmd/git.exe").exists());
        let top = top.expect("git should be Git for Windows");
        vec![bin, top.join("cmd"), top.join(r"usr\bin")]
    }

    /// Git's shell runs any file that starts with `#!`.
    pub fn make_executable(_: &Path) {}
}
