//! Harvest, setting a clone up, and the git hooks, in the ways that people use git.

mod amend;
mod commits;
mod doctor;
mod harvest;
mod hook_files;
mod init;
mod integration;
mod repositories;
mod tools;

use crate::support::{Ran, Repo};

const A: &str = "Amounts are kept in cents, because floats lose money.";
const B: &str = "Batches are retried three times before they are parked.";
const C: &str = "Currency codes are upper case everywhere in the ledger.";
/// About the code of [`Repo::with_code`].
const CITING: &str = "`parse_header` rejects files that start with a byte-order mark.";

/// The first git that runs hooks from its config.
const CONFIG_HOOKS: u32 = 54;

fn declaring(text: &str) -> String {
    format!("Change\n\nMemory-Gotcha: {text}")
}

impl Repo {
    fn committed(&self, path: &str) -> String {
        self.git(&["show", &format!("HEAD:{path}")])
    }

    /// Which of the sample facts the block in HEAD shows, by their first letters.
    fn committed_block(&self) -> String {
        shown(&self.committed("AGENTS.md"))
    }

    /// A clone where `init` has run.
    fn teammate(&self, name: &str) -> Self {
        let clone = self.clone_to(name, &[]);
        clone.memory(&["init"]).ok();
        clone
    }

    fn record(&self, text: &str) -> String {
        let id = self.add("gotcha", text, &[]);
        self.commit("Record a fact");
        id
    }

    /// Commits a fact whose block is out of date, as a forge's merge can.
    fn record_without_block(&self, text: &str) {
        self.add("gotcha", text, &[]);
        self.git(&["checkout", "AGENTS.md"]);
        self.git(&["add", "memory"]);
        self.git(&["commit", "--no-verify", "-m", "Record a fact"]);
    }

    /// Commits what makes [`CITING`] stale.
    fn rename_function(&self) -> Ran {
        self.write("src/import.rs", "fn read_first_line() {}\n");
        self.commit("Rename")
    }

    fn change(&self, file: &str, message: &str) -> Ran {
        self.write(file, message);
        self.commit(message)
    }

    fn append(&self, path: &str, text: &str) {
        self.write(path, self.read(path) + text);
    }

    /// Asserts that pre-commit and post-commit each run once.
    #[track_caller]
    fn assert_hooks_fire(&self) {
        self.add("gotcha", A, &[]);
        self.git(&["add", "memory"]);
        let ran = self.try_git(&["commit", "-q", "-m", &declaring(B)]).ok();
        assert_eq!(times(&ran, "This commit declares 1 fact"), 1, "{ran:?}");
        assert_eq!(self.committed_block(), "A");
    }
}

fn shown(file: &str) -> String {
    [A, B, C]
        .iter()
        .filter(|text| file.contains(**text))
        .map(|text| &text[..1])
        .collect()
}

fn times(ran: &Ran, words: &str) -> usize {
    ran.stdout.matches(words).count() + ran.stderr.matches(words).count()
}
