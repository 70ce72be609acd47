//! One fact that both sides changed.

use super::{MAP, assert_exact, diverge, merge, reword, rule, start, unmerged};
use crate::support::{Repo, file_of};

#[test]
fn an_unknown_key_and_a_comment_survive_changes_to_other_keys() {
    let (repo, id) = start();
    let path = file_of(&id);
    repo.replace(
        &path,
        "kind:",
        "# Agreed with finance.\nx-owner: 1e50000\nkind:",
    );
    repo.commit("Annotate");
    let before = repo.read(&path);
    diverge(
        &repo,
        || repo.memory(&["pin", &id]).ok(),
        || repo.memory(&["edit", &id, "--kind", "contract"]).ok(),
    );
    merge(&repo).ok();
    assert_eq!(
        repo.read(&path).replace("pinned: true\n", ""),
        before.replace("kind: decision", "kind: contract")
    );
    assert_eq!(repo.show(&id)["pinned"], true);
    assert_exact(&repo);
}

#[test]
fn removals_of_a_fact_and_a_tag_hold_beside_additions() {
    let (repo, id) = start();
    let doomed = repo.add("decision", &rule("B"), &[]);
    repo.commit("Another");
    diverge(
        &repo,
        || {
            (
                repo.memory(&["rm", &doomed]).ok(),
                repo.memory(&["edit", &id, "--tags", "kept"]).ok(),
            )
        },
        || {
            (
                repo.add("decision", &rule("C"), &[]),
                repo.memory(&["edit", &id, "--tags", "old,kept,new"]).ok(),
            )
        },
    );
    merge(&repo).ok();
    assert_eq!(repo.texts(), ["A", "C"].map(rule));
    assert_eq!(repo.show(&id)["tags"], serde_json::json!(["kept", "new"]));
    assert_exact(&repo);
}

#[test]
fn the_descendant_verification_wins_even_with_an_earlier_date() {
    let (repo, id) = start();
    let (_, newer) = diverge(
        &repo,
        || repo.memory(&["verify", &id]).ok(),
        || {
            repo.dated("2001-01-01T00:00:00Z")
                .commit("Later in history, earlier by the clock");
            repo.memory(&["verify", &id]).ok();
            repo.head()
        },
    );
    for command in [&["merge", "--no-edit", "side"][..], &["rebase", "side"]] {
        let before = repo.head();
        repo.git(command);
        assert_eq!(repo.show(&id)["verified"], newer.as_str());
        repo.git(&["reset", "-q", "--hard", &before]);
    }
}

#[test]
fn new_text_drops_the_other_sides_verification() {
    let (repo, id) = start();
    diverge(
        &repo,
        || repo.memory(&["verify", &id]).ok(),
        || reword(&repo, &id, "B"),
    );
    merge(&repo).ok();
    assert_eq!(repo.texts(), [rule("B")]);
    assert!(repo.show(&id)["verified"].is_null());
}

#[test]
fn neighbouring_lines_and_two_appendices_merge_with_crlf_too() {
    for autocrlf in ["false", "true"] {
        let (repo, id) = start();
        repo.git(&["config", "core.autocrlf", autocrlf]);
        let change = |text: String, example: &str| {
            repo.memory(&["edit", &id, &text]).ok();
            repo.memory(&["append", &id, example]).ok();
        };
        let examples = ["```sh\nmake audit\n```", "```sh\nmake close\n```"];
        diverge(
            &repo,
            || change(rule("B"), examples[0]),
            || change(rule("A").replace("every", "any"), examples[1]),
        );
        merge(&repo).ok();
        let text = repo.texts().remove(0);
        assert!(
            text.starts_with(&rule("B").replace("every", "any")),
            "{text}"
        );
        assert!(
            examples
                .iter()
                .all(|example| text.contains(&format!("\n\n{example}"))),
            "{text}"
        );
        assert_exact(&repo);
    }
}

#[test]
fn one_line_changed_twice_is_marked_in_the_users_style() {
    let (repo, id) = start();
    let change = |name| (reword(&repo, &id, name), repo.memory(&["verify", &id]).ok());
    diverge(&repo, || change("B"), || change("C"));
    for style in ["merge", "diff3", "zdiff3"] {
        repo.git(&["config", "merge.conflictStyle", style]);
        merge(&repo).exits(1);
        let file = repo.read(&file_of(&id));
        let body = file.split_once("\n---\n\n").unwrap().1;
        let shape: Vec<&str> = body
            .lines()
            .map(|line| {
                line.strip_prefix("The ledger follows rule ")
                    .unwrap_or(line)
            })
            .collect();
        let shape: String = shape.iter().map(|line| &line[..1]).collect();
        assert_eq!(
            shape,
            if style == "merge" {
                "<B=C>I"
            } else {
                "<B|A=C>I"
            },
            "{file}"
        );
        assert_eq!(
            (file.matches("<<<<<<<").count(), unmerged(&repo)),
            (1, file_of(&id))
        );
        repo.git(&["merge", "--abort"]);
    }
}

#[test]
fn ancestors_that_disagree_conflict_only_if_they_were_settled_differently() {
    for (their_choice, code) in [("B", 0), ("C", 1)] {
        let (repo, id) = start();
        let path = file_of(&id);
        diverge(
            &repo,
            || reword(&repo, &id, "B"),
            || reword(&repo, &id, "C"),
        );
        let (ours, front) = (
            repo.head(),
            repo.read(&path).replace(&format!("{}\n", rule("B")), ""),
        );
        let settle = |other: &str, name, tags| {
            repo.try_git(&["merge", other]).exits(1);
            repo.write(
                &path,
                format!("{}{}\n", front.replace("old, kept", tags), rule(name)),
            );
            repo.commit("Settle");
        };
        settle("side", "B", "kept");
        repo.git(&["switch", "-q", "side"]);
        settle(&ours, their_choice, "old, kept, new");
        repo.git(&["switch", "-q", "main"]);
        merge(&repo).exits(code);
        repo.memory(&["resolve"]).exits(code);
        assert!(
            repo.read(&path).contains("\ntags: kept, new\n"),
            "{}",
            repo.read(&path)
        );
    }
}

#[test]
fn a_binary_that_is_gone_or_crashes_never_leaves_ours_alone() {
    for fault in ["", "exit 101", "exit 2", "kill -ABRT $$"] {
        let (repo, id) = start();
        let other = repo.add("gotcha", &rule("G"), &[]);
        repo.commit("Another");
        diverge(
            &repo,
            || {
                (
                    reword(&repo, &id, "B"),
                    repo.replace(&file_of(&other), "kind: gotcha", "kind: contract"),
                )
            },
            || {
                (
                    reword(&repo, &id, "C"),
                    repo.replace(&file_of(&other), "every", "any"),
                )
            },
        );
        let driver = repo.git(&["config", "merge.memory.driver"]);
        repo.git(&[
            "config",
            "merge.memory.driver",
            &driver.replace("git-memory merge-driver", "broken merge-driver"),
        ]);
        if !fault.is_empty() {
            repo.world
                .script("broken", &format!("ulimit -c 0; {fault}"));
        }
        merge(&repo).exits(1);
        for file in [repo.read(&file_of(&id)), repo.read(MAP)] {
            assert!(
                ["<<<<<<<", "rule B", "rule C"]
                    .iter()
                    .all(|part| file.contains(part)),
                "{fault}: {file}"
            );
        }
        let merged = repo.read(&file_of(&other));
        assert!(
            merged.contains("kind: contract") && merged.contains("any account"),
            "{fault}: {merged}"
        );
    }
}

/// `side` adds a fact and rewords it, main squashes that, and both go on. Returns the fact's id.
fn squashed(repo: &Repo) -> String {
    let ((), id) = diverge(
        repo,
        || (),
        || repo.add("gotcha", &rule("B"), &["--tags", "draft"]),
    );
    repo.git(&["switch", "-q", "side"]);
    reword(repo, &id, "C");
    repo.commit("Reword it");
    repo.git(&["switch", "-q", "main"]);
    repo.git(&["merge", "--squash", "side"]);
    repo.commit("Squash");
    id
}

#[test]
fn work_goes_on_after_a_squash_without_a_conflict() {
    for command in [&["merge", "--no-edit", "main"][..], &["rebase", "main"]] {
        let (repo, _) = start();
        let id = squashed(&repo);
        repo.memory(&["append", &id, "Main knows more."]).ok();
        repo.commit("Append");
        repo.git(&["switch", "-q", "side"]);
        repo.memory(&["edit", &id, &rule("D"), "--tags", "final"])
            .ok();
        repo.commit("Reword it again");
        repo.git(command);
        let fact = repo.show(&id);
        assert_eq!(
            fact["text"],
            format!("{}\n\nMain knows more.", rule("D")),
            "{command:?}"
        );
        assert_eq!(fact["tags"], serde_json::json!(["final"]));
        assert_exact(&repo);
    }
}

#[test]
fn a_disagreement_after_a_squash_is_still_a_conflict() {
    for command in [&["merge", "--no-edit", "main"][..], &["rebase", "main"]] {
        let (repo, _) = start();
        let id = squashed(&repo);
        for (branch, name) in [("main", "D"), ("side", "E")] {
            repo.git(&["switch", "-q", branch]);
            reword(&repo, &id, name);
            repo.commit("Reword it again");
        }
        repo.try_git(command).exits(1);
        repo.memory(&["resolve"]).exits(1);
        let file = repo.read(&file_of(&id));
        assert!(file.contains("rule D") && file.contains("rule E"), "{file}");
    }
}
