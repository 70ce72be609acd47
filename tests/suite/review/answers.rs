//! Undoing, renaming, superseding and filtering, from a pipe and from a terminal.

use crate::support::recall::{BOM, CENTS, RETRY, propose, texts};
use crate::support::{Ran, Repo, file_of};

const FIRST: &str = "`load_rows` reads the whole file, unlike load_rows_lazily.";
const SECOND: &str = "Callers of `load_rows` hold the ledger lock.";
const OTHER: &str = "`send_batch` retries three times.";

/// Three stale facts, of which one commit caused the first and the last, and a proposal.
fn drifted() -> (Repo, [String; 3]) {
    drifted_in(Repo::initialised())
}

fn drifted_in(repo: Repo) -> (Repo, [String; 3]) {
    repo.write(
        "src/rows.rs",
        "fn load_rows(path: &Path) {}\nfn load_rows_lazily() {}\n",
    );
    repo.write("src/send.rs", "fn send_batch() {}\nfn keep_alive() {}\n");
    let mut minute = 0;
    let ids = [
        (FIRST, "src/rows.rs"),
        (OTHER, "src/send.rs"),
        (SECOND, "src/rows.rs"),
    ]
    .map(|(text, file)| {
        minute += 1;
        repo.with_env(
            "GIT_MEMORY_TEST_NOW",
            &format!("2026-03-02T09:0{minute}:00Z"),
        )
        .add("gotcha", text, &["--source", file])
    });
    propose(&repo, RETRY, &[]);
    repo.commit("Record facts");
    repo.replace("src/rows.rs", "load_rows(", "read_rows(");
    repo.commit("Rename the loader");
    repo.replace("src/send.rs", "fn send_batch() {}\n", "");
    repo.commit("Stop sending batches");
    (repo, ids)
}

fn answer(repo: &Repo, lines: &str) -> Ran {
    repo.run("git-memory", &["review"], lines)
}

fn writing(repo: &Repo, text: &str) -> Repo {
    repo.with_env("GIT_EDITOR", &format!("echo '{text}' >"))
}

#[test]
fn undo_puts_back_every_byte() {
    undoes_each_answer(&drifted().0);
}

#[test]
fn undo_takes_back_the_files_of_forge_mode_too() {
    let repo = Repo::with_code();
    repo.memory(&["init", "--forge"]).ok();
    undoes_each_answer(&drifted_in(repo).0);
}

fn undoes_each_answer(repo: &Repo) {
    let repo = writing(repo, CENTS);
    for answers in [
        "a\nu",
        "r\nu",
        "d\nu",
        "e\nu",
        "s\nv\nu",
        "s\nd\nu",
        "s\nm\nu",
        "s\nn\nu",
        "a\ne\nd\nu\nu\nu",
    ] {
        answer(&repo, answers)
            .ok()
            .says("Took back")
            .says("4 facts left")
            .never_says("warning");
        assert_eq!(repo.status(), "", "{answers:?}");
    }
    answer(&repo, "u").exits(2).says("not an answer");
}

#[test]
fn undo_makes_a_shared_fact_local_again() {
    let repo = Repo::initialised();
    let id = propose(&repo, BOM, &["--local"]);
    propose(
        &repo.with_env("GIT_MEMORY_TEST_NOW", "2099-01-01T00:00:00Z"),
        RETRY,
        &["--local"],
    );
    answer(&repo, "a\nu").ok().says("Accepted");
    assert_eq!(repo.show(&id)["scope"], "local");
    assert_eq!(repo.status(), "");
}

#[test]
fn undo_keeps_what_someone_wrote_since() {
    let (repo, [first, ..]) = drifted();
    // The editor of the second answer stands in for another process.
    let meddling = format!("echo More. >> {}; false", file_of(&first));
    let Some(ran) = press(&repo.with_env("GIT_EDITOR", &meddling), "sveuq") else {
        return;
    };
    ran.says("has changed since");
    assert!(repo.read(&file_of(&first)).ends_with("More.\n"));
}

#[test]
fn a_rename_is_written_into_the_fact() {
    let (repo, [first, ..]) = drifted();
    answer(&repo, "s\nm\nm")
        .exits(2)
        .says("was: fn load_rows(path: &Path) {}")
        .says("now: fn read_rows(path: &Path) {}")
        .says("`m` is not an answer");
    assert_eq!(
        repo.show(&first)["text"],
        "`read_rows` reads the whole file, unlike load_rows_lazily."
    );
}

#[test]
fn superseding_keeps_the_old_fact_as_history() {
    let (repo, [first, ..]) = drifted();
    answer(&writing(&repo, CENTS), "s\nsupersede")
        .ok()
        .says("3 facts left");
    let successor = repo.show(repo.show(&first)["superseded_by"][0].as_str().unwrap());
    assert_eq!(successor["text"], CENTS);
    answer(&repo.with_env("GIT_EDITOR", "true"), "s\nn")
        .exits(1)
        .says("The text is the same");
}

#[test]
fn filters_choose_what_waits() {
    let (repo, _) = drifted();
    let waiting = |filter: &[&str]| {
        texts(
            &repo
                .memory(&[&["review", "--json"], filter].concat())
                .ok()
                .json(),
        )
    };
    assert_eq!(waiting(&[]), [RETRY, FIRST, OTHER, SECOND]);
    assert_eq!(waiting(&["--file", "src/send.rs"]), [OTHER]);
    assert_eq!(waiting(&["--status", "proposed"]), [RETRY]);
    assert_eq!(waiting(&["--from", "file:src/rows.rs"]), [FIRST, SECOND]);
    repo.memory(&["review", "--kind", "contract"])
        .ok()
        .says("Nothing that matches");
}

/// Runs `review` on a terminal, where util-linux's `script` is there to make one.
fn press(repo: &Repo, keys: &str) -> Option<Ran> {
    let script = which::which("script")
        .ok()
        .filter(|_| cfg!(target_os = "linux"))?;
    let args = ["-qec", "git-memory review", "/dev/null"];
    Some(repo.run(script.to_str().unwrap(), &args, keys).ok())
}

#[test]
fn on_a_terminal_one_key_answers_for_a_commit() {
    let (repo, [first, other, second]) = drifted();
    let Some(ran) = press(&repo, "?\nsMq") else {
        return;
    };
    ran.says("leave it for next time")
        .says("2 alerts since")
        .says("Rename the loader")
        .says("2 facts left");
    for id in [first, second] {
        assert!(
            repo.show(&id)["text"]
                .as_str()
                .unwrap()
                .contains("`read_rows`")
        );
    }
    assert_eq!(repo.show(&other)["text"], OTHER);
}
