//! Man pages, without which `git memory --help` shows nothing: git runs `man` and never reaches us.

use std::fs;
use std::path::{Path, PathBuf};

use crate::error::{Error, IoContext, Result};

/// A file name and its content.
pub type Page = (String, String);

/// Where `man` looks by itself: beside each directory on PATH, and in the user's own data.
fn places() -> Vec<PathBuf> {
    // man-db looks in ../share/man for a directory named bin, and in man/ for any other.
    let beside = crate::program::directory_on_path().map(|directory| {
        if directory.ends_with("bin") {
            directory.with_file_name("share")
        } else {
            directory
        }
    });
    let own = std::env::home_dir().map(|home| home.join(".local/share"));
    beside
        .into_iter()
        .chain(own)
        .map(|base| base.join("man/man1"))
        .collect()
}

pub fn is_installed() -> bool {
    places()
        .iter()
        .any(|place| place.join("git-memory.1").exists())
}

/// Writes the pages to the first place that takes them, and returns it.
pub fn install(pages: &[Page]) -> Result<PathBuf> {
    let mut outcome = Err(Error::failed("There is no place for man pages.")
        .hint("Set HOME, or name a folder with `git memory man --dir`."));
    for place in places() {
        outcome = write(&place, pages).map(|()| place);
        if outcome.is_ok() {
            break;
        }
    }
    outcome
}

pub fn write(directory: &Path, pages: &[Page]) -> Result<()> {
    fs::create_dir_all(directory).on("create", directory)?;
    for (path, content) in pages
        .iter()
        .map(|(name, content)| (directory.join(name), content))
    {
        if fs::read_to_string(&path).ok().as_ref() != Some(content) {
            fs::write(&path, content).on("write", &path)?;
        }
    }
    Ok(())
}
