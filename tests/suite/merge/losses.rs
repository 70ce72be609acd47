//! Merges and edits that could lose somebody's text.

use crate::support::{Repo, file_of};

const OPENING: &str = "The build cache goes bad in several ways.";

fn with_fact(text: &str) -> (Repo, String) {
    let repo = Repo::initialised();
    let id = repo.add("gotcha", text, &[]);
    repo.commit("Record");
    (repo, id)
}

fn append(repo: &Repo, id: &str, text: &str) {
    repo.memory(&["append", id, text]).ok();
    repo.commit("Append");
}

#[test]
fn two_recipes_keep_their_command_and_a_picked_note_appears_once() {
    let recipe = |when| format!("After {when}, run:\n\n    make distclean\n\nIt takes a minute.");
    let (repo, id) = with_fact(OPENING);
    repo.git(&["switch", "-qc", "side"]);
    append(&repo, &id, "Never on the runner.");
    let picked = repo.head();
    append(&repo, &id, &recipe("an upgrade"));
    repo.git(&["switch", "-q", "main"]);
    append(&repo, &id, &recipe("a switch"));
    repo.git(&["cherry-pick", &picked]);
    repo.git(&["merge", "--no-edit", "side"]);
    let file = repo.read(&file_of(&id));
    for passage in [
        &recipe("an upgrade"),
        &recipe("a switch"),
        "Never on the runner.",
    ] {
        assert_eq!(file.matches(passage).count(), 1, "{file}");
    }
}

#[test]
fn a_removal_does_not_beat_a_fix_of_indentation() {
    let (repo, id) =
        with_fact("The retry key sits at this level:\n\n```yaml\nhttp:\nretry: 3\n```");
    repo.git(&["switch", "-qc", "side"]);
    repo.replace(&file_of(&id), "\nretry", "\n  retry");
    repo.commit("Indent");
    repo.git(&["switch", "-q", "main"]);
    repo.memory(&["rm", &id]).ok();
    repo.commit("Remove");
    repo.try_git(&["merge", "side"]).exits(1);
    repo.memory(&["resolve"])
        .exits(1)
        .says("one side removed it");
}

#[test]
fn what_is_written_while_the_editor_is_open_stays() {
    let (repo, id) = with_fact(OPENING);
    let editing = repo.with_env("GIT_EDITOR", "editor");
    repo.world.script(
        "editor",
        &format!("git memory append {id} 'Added meanwhile.'; sed -i.bak s/several/many/ \"$1\""),
    );
    editing.memory(&["edit", &id]).ok();
    assert_eq!(
        repo.texts(),
        [OPENING.replace("several", "many") + "\n\nAdded meanwhile."]
    );

    let other = OPENING.replace("several", "two");
    repo.world.script(
        "editor",
        &format!("git memory edit {id} '{other}'; sed -i.bak s/many/three/ \"$1\""),
    );
    let refused = editing.memory(&["edit", &id]).exits(1);
    let kept = refused
        .stderr
        .lines()
        .find_map(|line| line.strip_prefix("Your text is kept in "))
        .unwrap();
    assert!(repo.texts() == [other] && repo.read(kept).contains("three"));
}

#[test]
fn two_corrected_copies_come_out_as_two_facts() {
    let text = |end| {
        format!(
            "{} {end}.",
            "The importer reads the whole ledger before it checks a row;".repeat(5)
        )
    };
    for has_driver in [true, false] {
        let (repo, id) = with_fact(&text("A"));
        if !has_driver {
            repo.git(&["config", "--remove-section", "merge.memory"]);
        }
        for (end, keep) in [
            ("B", &["stash", "-q"][..]),
            ("C", &["commit", "-qm", "Correct"]),
        ] {
            repo.memory(&["rm", &id]).ok();
            repo.add("gotcha", &text(end), &[]);
            repo.git(&["add", "-A"]);
            repo.git(keep);
        }
        repo.try_git(&["stash", "pop"]).exits(1);
        repo.memory(&["resolve"]).ok();
        assert_eq!(repo.texts(), ["B", "C"].map(text));
        repo.try_git(&["grep", "--cached", "^<<<<"]).exits(1);
    }
}

#[test]
fn a_nested_store_keeps_its_own_block() {
    let (repo, _) = with_fact(OPENING);
    let nested = repo
        .read("AGENTS.md")
        .replace(OPENING, "The library's own fact.");
    repo.write("lib/.gitattributes", repo.read(".gitattributes"));
    repo.write("lib/AGENTS.md", format!("Above.\n\n{nested}"));
    repo.commit("Vendor a library");
    repo.git(&["switch", "-qc", "side"]);
    repo.replace("lib/AGENTS.md", "Above.", "On top.");
    repo.commit("Side");
    repo.git(&["switch", "-q", "main"]);
    repo.write("lib/AGENTS.md", format!("Above.\n\n{nested}Below.\n"));
    repo.commit("Main");
    repo.git(&["merge", "--no-edit", "side"]);
    assert_eq!(
        repo.read("lib/AGENTS.md"),
        format!("On top.\n\n{nested}Below.\n")
    );
}

#[test]
fn conflicts_above_and_below_leave_the_block_between_them() {
    let (repo, _) = with_fact(OPENING);
    let block = repo.read("AGENTS.md");
    for (side, switch) in [
        ("base", &["switch", "-qc", "side"][..]),
        ("theirs", &["switch", "-q", "main"]),
        ("ours", &["status"]),
    ] {
        repo.write(
            "AGENTS.md",
            format!("Above, {side}.\n{block}Below, {side}.\n"),
        );
        repo.commit(side);
        repo.git(switch);
    }
    repo.try_git(&["merge", "side"]).exits(1);
    let file = repo.read("AGENTS.md");
    let (above, below) = file.split_once(&block).unwrap();
    assert!(
        above.contains("Above, theirs")
            && below.contains("Below, ours")
            && !above.contains("Below"),
        "{file}"
    );
}

#[test]
fn resolve_after_a_plain_am_names_the_three_way_flag() {
    let (repo, id) = with_fact(OPENING);
    append(&repo, &id, "One way.");
    let patch = repo.git(&["format-patch", "-1", "--stdout"]) + "\n";
    repo.git(&["reset", "-q", "--hard", "HEAD~"]);
    append(&repo, &id, "Another way.");
    repo.run("git", &["am"], patch).says("Patch failed");
    repo.memory(&["resolve"]).says("git am -3");
}
