//! Which files are the team's own word, and reading them.

use std::fs::File;
use std::io::ErrorKind;
use std::path::Path;

use super::find::Skip;
use crate::config::Settings;
use crate::error::{IoContext, Result, if_exists};
use crate::limits::Limit;
use crate::{code, path, text};

/// A larger source file was not written by hand.
pub const SOURCE_FILE: Limit = Limit {
    bytes: 1 << 20,
    what: "a source file",
};

/// Folders that hold other people's work, or specimens.
const FOREIGN: [&str; 14] = [
    "vendor",
    "vendored",
    "third_party",
    "third-party",
    "thirdparty",
    "deps",
    "node_modules",
    "site-packages",
    "fixtures",
    "__fixtures__",
    "testdata",
    "templates",
    "dist",
    "generated",
];

/// Folders whose code is not the product.
const BESIDE: [&str; 15] = [
    "test",
    "tests",
    "__tests__",
    "t",
    "spec",
    "e2e",
    "bench",
    "benches",
    "benchmarks",
    "example",
    "examples",
    "samples",
    "playground",
    "doc",
    "docs",
];

/// Whether `path` lies in a folder of other people's work. Folders down to `within` were asked for.
pub fn is_foreign(path: &str, within: &str) -> bool {
    has_folder(path, within, &FOREIGN)
}

/// Whether `path` is code of the product itself.
pub fn is_product(path: &str, within: &str, settings: &Settings) -> bool {
    let name = path::file_name(path);
    let is_test = name.starts_with("test_")
        || ["_test.", ".test.", "_spec.", ".spec.", "Test.", "Tests."]
            .iter()
            .any(|mark| name.contains(mark))
        || name == "tests.rs";
    code::is_code(path, settings)
        && (!is_test || path == within)
        && !is_foreign(path, within)
        && !has_folder(path, within, &BESIDE)
}

fn has_folder(path: &str, within: &str, names: &[&str]) -> bool {
    let below = path.strip_prefix(within).unwrap_or(path);
    let mut folders = below.split('/').rev().skip(1);
    folders.any(|folder| names.iter().any(|name| name.eq_ignore_ascii_case(folder)))
}

/// A source file's text with LF endings. `None` for a link or a submodule, whose content is elsewhere.
pub fn source(root: &Path, path: &str) -> Result<Option<Result<String, Skip>>> {
    let place = root.join(path);
    match if_exists(place.symlink_metadata()).on("read", path)? {
        Some(found) if found.is_file() => {}
        Some(_) => return Ok(None),
        // Git listed it, so it is its name that is not UTF-8.
        None => return Ok(Some(Err(Skip::NotText))),
    }
    match File::open(place).and_then(|file| SOURCE_FILE.read(file)) {
        Ok(read) => Ok(Some(Ok(text::clean(&read).into_owned()))),
        Err(cause)
            if matches!(
                cause.kind(),
                ErrorKind::InvalidData | ErrorKind::FileTooLarge
            ) =>
        {
            Ok(Some(Err(Skip::NotText)))
        }
        Err(cause) => Err(cause).on("read", path),
    }
}
