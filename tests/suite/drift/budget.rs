//! What happens when there is no time, and what is kept for the next run.

use std::fs;
use std::time::Duration;

use super::scene::{FACT, FILE, rename_function, with_fact};
use crate::support::Repo;

fn with_stale_fact() -> Repo {
    let (repo, _) = with_fact(FACT, &["--source", FILE]);
    rename_function(&repo);
    fs::remove_dir_all(repo.path(".git/memory/cache")).unwrap();
    repo
}

fn is_marked(repo: &Repo, milliseconds: &str) -> bool {
    let repo = repo.with_env("GIT_MEMORY_TEST_BUDGET", milliseconds);
    let brief = repo
        .memory(&["brief", "--file", FILE])
        .ok()
        .says("byte-order mark");
    brief.stdout.contains("stale")
}

#[test]
fn with_time_enough_the_answer_is_whole() {
    assert!(is_marked(&with_stale_fact(), "3600000"));
}

#[test]
fn without_time_the_work_is_finished_in_the_background() {
    let repo = with_stale_fact();
    assert!(!is_marked(&repo, "0"));
    // Only a test that is failing waits for long.
    for _ in 0..6000 {
        if repo.path(".git/memory/cache/verdicts").exists() {
            break;
        }
        std::thread::sleep(Duration::from_millis(50));
    }
    assert!(is_marked(&repo, "0"));
}

#[test]
fn a_new_worktree_starts_from_what_another_has_learnt() {
    let repo = with_stale_fact();
    repo.memory(&["drift"]).exits(1);
    repo.git(&["worktree", "add", "-q", "../linked"]);
    assert!(is_marked(&repo.world.at("linked"), "0"));
}
