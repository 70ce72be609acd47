//! The hooks of merges, pulls and rebases.

use crate::support::Repo;
use crate::support::commits::{A, B, C, CITING, declaring, shown, times};

#[test]
fn every_kind_of_pull_reports_drift_and_declarations_once() {
    let origin = Repo::initialised();
    origin.record(CITING);
    let pulls = [
        ("--ff-only", false),
        ("--rebase", false),
        ("--no-rebase", true),
        ("--rebase", true),
    ];
    let clones: Vec<Repo> = (0..pulls.len())
        .map(|number| origin.teammate(&format!("clone{number}")))
        .collect();
    origin.rename_function();
    origin.commit(&declaring(A));
    for ((how, diverges), clone) in pulls.into_iter().zip(clones) {
        if diverges {
            clone.record(B);
        }
        let ran = clone.try_git(&["pull", how]).ok();
        assert_eq!(
            [times(&ran, "1 fact stale"), times(&ran, "declare 1 fact")],
            [1, 1],
            "{ran:?}"
        );
        assert_eq!(clone.status(), "");
    }
}

#[test]
fn a_pull_never_dirties_the_tree_and_the_next_commit_mends_the_block() {
    let origin = Repo::initialised();
    let (merging, rebasing) = (origin.teammate("merging"), origin.teammate("rebasing"));
    origin.record_without_block(A);
    for (clone, how) in [(merging, "--no-rebase"), (rebasing, "--rebase")] {
        clone.change("a.rs", "Diverge");
        clone.try_git(&["pull", how]).ok().says("out of date");
        assert_eq!(clone.status(), "");
        clone.change("a.rs", "Go on").silent();
        assert_eq!(
            (clone.committed_block(), clone.status()),
            ("A".into(), String::new())
        );
    }
}

#[test]
fn a_merge_regenerates_the_block_unless_a_stash_is_to_return() {
    let repo = Repo::initialised();
    repo.git(&["branch", "second"]);
    repo.git(&["switch", "-c", "topic"]);
    repo.record_without_block(A);
    repo.git(&["switch", "second"]);
    repo.append("AGENTS.md", "Unfinished.\n");
    let working = repo.read("AGENTS.md");
    for command in [
        &["merge", "--autostash", "--no-ff", "topic"],
        &["rebase", "--autostash", "-f", "main"],
    ] {
        repo.try_git(command).ok().says("out of date");
        assert_eq!(
            (repo.read("AGENTS.md"), repo.git(&["stash", "list"])),
            (working.clone(), String::new())
        );
    }
    repo.git(&["switch", "--force", "main"]);
    let before = repo.head();
    repo.try_git(&["merge", "--ff-only", "topic"])
        .ok()
        .says("out of date");
    assert_eq!(repo.status(), "");
    repo.git(&["reset", "--hard", &before]);
    repo.try_git(&["merge", "--no-ff", "topic"])
        .ok()
        .says("Updated the block");
    assert_eq!(shown(&repo.read("AGENTS.md")), "A");
}

#[test]
fn a_conflicted_merge_is_reported_once_when_it_is_committed() {
    let repo = Repo::initialised();
    repo.git(&["switch", "-c", "topic"]);
    repo.record(CITING);
    repo.record(A);
    repo.change("clash.txt", &declaring(C));
    repo.git(&["switch", "main"]);
    repo.record(B);
    repo.rename_function();
    repo.change("clash.txt", "Ours");
    repo.try_git(&["merge", "topic"]).exits(1);
    let ran = repo.change("clash.txt", "Merge");
    assert_eq!(
        [times(&ran, "1 fact stale"), times(&ran, "declare 1 fact")],
        [1, 1],
        "{ran:?}"
    );
    assert_eq!(
        (repo.committed_block(), repo.status()),
        ("AB".into(), String::new())
    );
    repo.try_git(&["commit", "-q", "--amend", "-m", "Merge topic"])
        .ok()
        .silent();
}

#[test]
fn three_fact_commits_are_rebased_in_a_linked_worktree_with_one_report() {
    let main = Repo::initialised();
    main.record(CITING);
    main.git(&["worktree", "add", "-b", "topic", "../linked"]);
    main.git(&["branch", "-u", "main", "topic"]);
    let linked = main.world.at("linked");
    for text in [A, B, C] {
        linked.record(text);
    }
    main.record("Dates in exports are always given in UTC.");
    main.rename_function();
    let ran = linked.try_git(&["pull", "--rebase"]).ok();
    assert_eq!(
        [times(&ran, "1 fact stale"), times(&ran, "git-memory:")],
        [1, 1],
        "{ran:?}"
    );
    assert_eq!(
        (linked.committed_block(), linked.status()),
        ("ABC".into(), String::new())
    );
    linked.memory(&["map", "--check"]).ok();
}

#[test]
fn a_rebase_that_stops_is_reported_at_its_end_with_either_backend() {
    for backend in ["--merge", "--apply"] {
        let repo = Repo::initialised();
        repo.record(CITING);
        repo.git(&["branch", "topic"]);
        repo.rename_function();
        repo.change("clash.txt", "Main");
        repo.git(&["switch", "topic"]);
        repo.change("clash.txt", "Topic");
        repo.try_git(&["rebase", backend, "main"])
            .exits(1)
            .never_says("git-memory:");
        repo.git(&["add", "clash.txt"]);
        let ran = repo.try_git(&["rebase", "--continue"]).ok();
        assert_eq!(
            (times(&ran, "1 fact stale"), repo.status()),
            (1, String::new()),
            "{ran:?}"
        );
    }
}

#[test]
fn integrations_that_bring_no_news_are_silent() {
    let repo = Repo::initialised();
    repo.git(&["branch", "topic"]);
    repo.record(A);
    repo.git(&["switch", "topic"]);
    repo.record(B);
    repo.change("b.rs", &declaring(C));
    let start = repo.head();
    for command in [
        &["merge", "main"][..],
        &["rebase", "main"],
        &["merge", "--squash", "main"],
        &["cherry-pick", "main"],
    ] {
        repo.try_git(command).ok().never_says("git-memory:");
        repo.git(&["reset", "--hard", &start]);
    }
}
