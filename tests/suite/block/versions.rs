//! Which version of the block a file gets, and what version 2 leaves out.

use crate::support::Repo;

const SECOND: &str = "<!-- git-memory block, version 2 -->";
const CENTS: &str = "Amounts are stored as integer cents in the ledger table.";

#[test]
fn a_block_keeps_its_version_until_the_settings_ask_for_another() {
    let repo = Repo::with_code();
    repo.write(".gitmemory", "[map]\nversion = 1\n");
    repo.memory(&["init"]).ok();
    repo.write(".gitmemory", "");
    repo.write("GEMINI.md", "# Rules\n");
    repo.add(
        "decision",
        &format!("{CENTS} {}", "They never round. ".repeat(20)),
        &[],
    );
    repo.commit("Record").silent();
    let versions = || ["AGENTS.md", "GEMINI.md"].map(|file| repo.read(file).contains(SECOND));
    assert_eq!(versions(), [false, true]);
    repo.write(".gitmemory", "[map]\nversion = 2\n");
    repo.memory(&["map"]).ok().never_says("No fact gives");
    assert_eq!(versions(), [true, true]);
    repo.replace("AGENTS.md", "version 2", "version 3");
    repo.memory(&["map"]).exits(2).says("Upgrade");
}

#[test]
fn the_second_version_names_the_folder_and_leaves_out_stock_questions_and_repeats() {
    let repo = Repo::with_code();
    repo.write(".gitmemory", "[memory]\ndir = docs/facts\n");
    repo.memory(&["build", "--apply"]).ok();
    let questions = repo
        .memory(&["ls", "--kind", "question", "--json"])
        .ok()
        .json();
    assert_eq!(questions.as_array().unwrap().len(), 8);
    repo.add("decision", CENTS, &[]);
    repo.add(
        "constraint",
        "In the ledger table, an amount is always stored as whole integer cents.",
        &[],
    );
    let file = repo.read("AGENTS.md");
    assert!(
        file.contains("`docs/facts/`") && !file.contains("Open questions"),
        "{file}"
    );
    assert_eq!(file.matches("integer cents").count(), 1);
}

#[test]
fn the_pinned_style_holds_the_overview_and_the_pins() {
    let repo = Repo::initialised();
    repo.write(".gitmemory", "[map]\nstyle = pinned\n");
    repo.add(
        "overview",
        "A ledger that keeps the books for small shops.",
        &[],
    );
    repo.add(
        "gotcha",
        "The exporter truncates names past sixty-four bytes.",
        &[],
    );
    let id = repo.add("decision", CENTS, &[]);
    repo.memory(&["pin", &id]).ok();
    let file = repo.read("AGENTS.md");
    assert!(
        file.contains("small shops") && file.contains(CENTS) && !file.contains("exporter"),
        "{file}"
    );
}
