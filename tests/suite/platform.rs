//! What differs between systems: locks, paths and finding programs. No test here needs a shell.

use crate::support::Repo;
use crate::support::commits::{A, B, C};

/// Windows can't lock a file that is open only for appending.
#[test]
fn every_kind_of_write_gets_its_lock() {
    let repo = Repo::with_code();
    let id = repo.add("gotcha", A, &[]);
    repo.memory(&["edit", &id, B]).ok();
    repo.add("gotcha", C, &["--local"]);
    assert_eq!(repo.texts(), [B, C]);

    repo.memory(&["handoff", "save", "importer", "--goal", "Parse the header."])
        .ok();
    repo.memory(&["handoff", "show", "importer"])
        .ok()
        .says("Parse the header");
}

#[test]
fn writers_at_once_lose_nothing() {
    let repo = Repo::with_code();
    std::thread::scope(|scope| {
        for text in [A, B, C] {
            scope.spawn(|| repo.add("gotcha", text, &[]));
        }
    });
    assert_eq!(repo.texts(), [A, B, C]);
}

#[test]
fn a_path_as_the_system_spells_it_is_stored_as_git_does() {
    let repo = Repo::with_code();
    let absolute = repo.root.join("src").join("import.rs");
    let id = repo.add("gotcha", A, &["--source", absolute.to_str().unwrap()]);
    repo.memory(&["show", &id]).ok().says("file:src/import.rs");
}

#[test]
fn an_engine_is_found_as_npm_installs_it() {
    let repo = Repo::with_code();
    let overview = "Ledger imports bank statements for small shops.";
    // On Windows npm writes both, and only the second can be started.
    let bin = repo.world.at("bin");
    bin.write_executable("claude", &format!("#!/bin/sh\necho {overview}\n"));
    bin.write("claude.cmd", format!("@echo {overview}\r\n"));
    repo.git(&["config", "memory.model", "claude"]);
    repo.memory(&["build", "--apply"]).ok();
    repo.memory(&["ls"]).ok().says(overview);
}
