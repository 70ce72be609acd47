//! The map file under each command that calls the driver.

use super::{GIT_WITH_LABELS, MAP, assert_exact, diverge, merge, reword, rule, start, unmerged};
use crate::support::{Repo, file_of};

/// The id of the `number`th of many facts. Higher numbers are newer.
fn filler(number: u32) -> String {
    format!(
        "20200101-{:02}{:02}00-{:08x}00000000",
        number / 60,
        number % 60,
        number.wrapping_mul(0x9e37_79b9)
    )
}

/// Branches on which the facts that make it into the block are in neither side's block.
fn far_past_the_cap() -> Repo {
    let (repo, _) = start();
    for number in 0..300 {
        let text = format!(
            "Filler {number}. {}",
            "Each of these takes up its share of room. ".repeat(4)
        );
        repo.write(
            &file_of(&filler(number)),
            format!("---\nid: {}\nkind: gotcha\n---\n\n{text}\n", filler(number)),
        );
    }
    repo.commit("Fill the store");
    let change = |removed: [u32; 3], name| {
        repo.memory(&[
            "rm",
            &filler(removed[0]),
            &filler(removed[1]),
            &filler(removed[2]),
        ])
        .ok();
        repo.add("contract", &rule(name), &[]);
    };
    diverge(
        &repo,
        || change([299, 297, 295], "B"),
        || change([298, 296, 294], "C"),
    );
    repo
}

#[test]
fn the_commit_itself_has_the_exact_block_far_past_the_cap() {
    let repo = far_past_the_cap();
    let before = repo.head();
    let commands: [&[&str]; 8] = [
        &["merge", "--no-edit", "side"],
        &["pull", "--no-edit", ".", "side"],
        &["merge", "--squash", "side"],
        &["rebase", "side"],
        &["rebase", "--apply", "side"],
        &["pull", "--rebase", ".", "side"],
        &["cherry-pick", "main..side"],
        &["cherry-pick", "side"],
    ];
    for command in commands {
        repo.git(&["reset", "-q", "--hard", &before]);
        repo.try_git(command)
            .ok()
            .never_says("out of date")
            .never_says("No fact gives");
        if command.contains(&"--squash") {
            repo.git(&["commit", "-q", "--no-verify", "--no-edit"]);
        }
        if command == ["cherry-pick", "side"] && repo.world.git_minor() < GIT_WITH_LABELS {
            repo.memory(&["map", "--check"]).exits(1);
            repo.commit("The next commit mends it");
        }
        assert_exact(&repo);
        assert!(
            repo.read(MAP).contains("rule B") && repo.read(MAP).contains("rule C"),
            "{command:?}"
        );
    }
}

#[test]
fn a_revert_has_the_exact_block_far_past_the_cap() {
    let repo = far_past_the_cap();
    let ours = repo.head();
    merge(&repo).ok();
    let merged = repo.head();
    for (command, gone) in [
        (&["revert", &ours][..], "rule B"),
        (&["revert", "-m", "2", &merged], "rule B"),
    ] {
        repo.git(&["reset", "-q", "--hard", &merged]);
        repo.add("contract", &rule("D"), &[]);
        repo.commit("Move on");
        repo.git(command);
        assert!(!repo.read(MAP).contains(gone) && repo.read(MAP).contains("rule D"));
        if repo.world.git_minor() < GIT_WITH_LABELS {
            repo.commit("The next commit mends it");
        }
        assert_exact(&repo);
    }
}

#[test]
fn without_the_commits_the_entries_merge() {
    let (repo, id) = start();
    let (before, change) = (repo.head(), || {
        (reword(&repo, &id, "Z"), repo.add("gotcha", &rule("C"), &[]))
    });
    diverge(&repo, || repo.add("gotcha", &rule("B"), &[]), change);
    let (ours, patch) = (
        repo.head(),
        repo.git(&["format-patch", "-1", "--stdout", "side"]) + "\n",
    );
    let expected = ["B", "C", "Z"].map(rule);

    repo.run("git", &["am", "-3"], patch).ok();
    assert_eq!(repo.texts(), expected);
    assert_exact(&repo);

    repo.git(&["reset", "-q", "--hard", &ours]);
    repo.git(&["cherry-pick", "side"]);
    assert_exact(&repo);

    repo.git(&["reset", "-q", "--hard", &before]);
    change();
    repo.git(&["stash", "-u"]);
    repo.git(&["merge", "--ff-only", &ours]);
    repo.git(&["stash", "pop"]);
    assert_eq!(repo.texts(), expected);
    repo.memory(&["map", "--check"]).ok();
}

#[test]
fn a_prose_conflict_stays_marked_in_each_style_and_the_block_resolves() {
    let (repo, _) = start();
    let change = |advice, name| {
        (
            repo.replace(MAP, "Be brief.", advice),
            repo.add("gotcha", &rule(name), &[]),
        )
    };
    diverge(
        &repo,
        || change("Be kind.", "B"),
        || change("Be quick.", "C"),
    );
    for style in ["merge", "diff3", "zdiff3"] {
        repo.git(&["config", "merge.conflictStyle", style]);
        merge(&repo).exits(1);
        let file = repo.read(MAP);
        let (prose, block) = file.split_once("<!-- git-memory:begin -->").unwrap();
        assert!(
            prose.contains("Be kind.\n") && prose.contains("=======\nBe quick.\n>>>>>>>"),
            "{file}"
        );
        assert_eq!(
            prose.contains("|||||||") && prose.contains("Be brief."),
            style != "merge",
            "{file}"
        );
        assert!(!block.contains("======="), "{file}");
        repo.memory(&["map", "--check"]).ok();
        repo.memory(&["resolve"])
            .exits(1)
            .says("left      AGENTS.md");
        assert_eq!((repo.read(MAP), unmerged(&repo)), (file, MAP.into()));
        repo.git(&["merge", "--abort"]);
    }
}

#[test]
fn a_criss_cross_merge_has_the_exact_block() {
    let repo = far_past_the_cap();
    let ours = repo.head();
    merge(&repo).ok();
    repo.memory(&["rm", &filler(293)]).ok();
    repo.commit("Ours again");
    repo.git(&["switch", "-q", "side"]);
    repo.git(&["merge", "--no-edit", &ours]);
    repo.memory(&["rm", &filler(292)]).ok();
    repo.commit("Theirs again");
    repo.git(&["switch", "-q", "main"]);
    assert_eq!(
        repo.git(&["merge-base", "--all", "main", "side"])
            .lines()
            .count(),
        2
    );
    merge(&repo).ok();
    assert_exact(&repo);
}

#[test]
fn a_line_typed_into_the_block_is_shown_as_it_goes() {
    let (repo, _) = start();
    diverge(&repo, || repo.add("gotcha", &rule("B"), &[]), || ());
    repo.git(&["switch", "-q", "side"]);
    repo.replace(
        MAP,
        "### Decisions\n",
        "### Decisions\nAsk before a release.\n",
    );
    repo.git(&["commit", "-qam", "Type into the block", "--no-verify"]);
    repo.git(&["switch", "-q", "main"]);
    merge(&repo).ok().says("Ask before a release.");
    assert_exact(&repo);
}
