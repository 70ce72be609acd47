//! Bad luck: writers at once, kills, a full disk, huge input and damaged caches.
//!
//! `GIT_MEMORY_TEST_ROUNDS` multiplies the length of the seeded tests. With `GIT_MEMORY_TEST_STRACE`
//! set, each writing command is also killed at each of its system calls that matter.

mod caches;
mod concurrency;
mod failing_git;
mod file_status;
mod interruption;
mod limits;
mod scenes;

use crate::support::{Ran, Repo};

fn rounds() -> u64 {
    std::env::var("GIT_MEMORY_TEST_ROUNDS").map_or(1, |rounds| rounds.parse().unwrap())
}

/// Runs git-memory at the end of the shell text `before`.
fn after(repo: &Repo, before: &str, args: &[&str]) -> Ran {
    repo.run(
        "sh",
        &[&["-c", &format!("{before} git-memory \"$@\""), "sh"], args].concat(),
        "",
    )
}

/// Runs git-memory where no file can grow past `blocks` of 512 bytes, and trying is an error as on a full disk.
fn with_room(repo: &Repo, blocks: u32, args: &[&str]) -> Ran {
    after(repo, &format!("trap '' XFSZ; ulimit -f {blocks};"), args)
}
