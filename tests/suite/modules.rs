//! The suite is one program, so the tests of a file that no `mod` line names would silently never run.

use std::fs;
use std::path::{Path, PathBuf};

/// The Rust files and folders under `folder` that their parent module does not declare.
fn undeclared(folder: &Path, parent: &str) -> Vec<PathBuf> {
    let source = fs::read_to_string(folder.join(parent)).unwrap_or_default();
    let mut found = Vec::new();
    for entry in fs::read_dir(folder).unwrap() {
        let path = entry.unwrap().path();
        let is_module = if path.is_dir() {
            found.extend(undeclared(&path, "mod.rs"));
            path.join("mod.rs").exists()
        } else {
            path.extension() == Some("rs".as_ref()) && !path.ends_with(parent)
        };
        let declaration = format!("mod {};", path.file_stem().unwrap().display());
        let declares = |line: &str| line.trim_start_matches("pub ") == declaration;
        if is_module && !source.lines().any(declares) {
            found.push(path);
        }
    }
    found
}

#[test]
fn every_file_of_the_suite_is_a_module() {
    let suite = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/suite");
    assert_eq!(undeclared(&suite, "main.rs"), [] as [PathBuf; 0]);
}

#[test]
fn a_forgotten_file_or_folder_is_found() {
    let scratch = crate::support::World::new().at("suite");
    scratch.write("main.rs", "mod known;\n// mod lost;\n");
    for file in ["known/mod.rs", "known/new.rs", "lost/mod.rs", "bare/a.rs"] {
        scratch.write(file, "");
    }
    let mut found = undeclared(&scratch.root, "main.rs");
    found.sort();
    assert_eq!(
        found,
        ["bare/a.rs", "known/new.rs", "lost"].map(|path| scratch.path(path))
    );
}
