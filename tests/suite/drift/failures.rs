//! A failure is an error or leaves the answer right, and the next answer is right too.

use std::fs;

use super::scene::{FACT, FILE, levels, rename_function, with_fact};
use crate::support::{Ran, Repo};

/// A history that makes drift take each of its ways through git.
fn eventful() -> Repo {
    let (repo, _) = with_fact(FACT, &["--source", FILE]);
    repo.write("NOTES.md", "Call `parse_header` first.\n");
    repo.add(
        "overview",
        "A ledger that keeps the books for small shops.",
        &[],
    );
    repo.add(
        "gotcha",
        "The steps in src/export.rs must stay in order.",
        &[],
    );
    repo.add(
        "gotcha",
        "parse_header is slow under the debugger.",
        &["--local"],
    );
    repo.commit("Write notes\n\nMemory-Decision: Imports are capped, because the queue is small.");
    let declaring = repo.head();
    repo.memory(&["harvest"]).ok();
    repo.change("src/export.rs", "Export");
    repo.git(&["switch", "-qc", "topic"]);
    let later = repo.dated("2090-01-01T00:00:00Z");
    later.git(&["rm", "-q", "src/export.rs"]);
    rename_function(&later);
    later.git(&["switch", "-q", "main"]);
    later.commit(&format!("Lift the cap\n\nThis reverts commit {declaring}."));
    later.git(&["merge", "-q", "--no-edit", "topic"]);
    repo
}

fn forget(repo: &Repo) {
    let cache = repo.path(".git/memory/cache");
    if cache.exists() {
        fs::remove_dir_all(cache).unwrap();
    }
}

/// Runs git-memory with its `nth` run of git killed. `None` if it runs fewer.
fn with_killed_git(repo: &Repo, nth: usize, args: &[&str]) -> Option<Ran> {
    let (bin, flaky) = (repo.world.path("bin"), repo.world.at("flaky"));
    if !flaky.path("git").exists() {
        let count = "echo >> \"$0.runs\"; [ $(wc -l < \"$0.runs\") = $NTH ] && kill -9 $$";
        flaky.write_executable(
            "git",
            &format!("#!/bin/sh\n{count}\nexec {}/git \"$@\"\n", bin.display()),
        );
    }
    flaky.write("git.runs", "");
    let path = format!("{}:{}", flaky.root.display(), bin.display());
    let ran = repo
        .with_env("PATH", &path)
        .with_env("NTH", &nth.to_string())
        .memory(args);
    (flaky.read("git.runs").len() >= nth).then_some(ran)
}

fn assert_survives_each_killed_git(repo: &Repo, args: &[&str]) {
    let answer = |ran: Ran| (ran.code, ran.stdout);
    forget(repo);
    let right = answer(repo.memory(args));
    for nth in 1.. {
        forget(repo);
        let Some(ran) = with_killed_git(repo, nth, args) else {
            return assert!(nth > 2);
        };
        if ran.code == Some(2) {
            ran.says("SIGKILL").never_says("partial");
        } else {
            assert_eq!(answer(ran), right, "run {nth}");
        }
        assert_eq!(answer(repo.memory(args)), right, "after run {nth}");
    }
}

#[test]
fn when_git_is_killed() {
    let repo = eventful();
    assert_eq!(levels(&repo), ["stale"; 4]);
    assert_survives_each_killed_git(&repo, &["drift", "--json"]);
    assert_survives_each_killed_git(&repo, &["drift", "--doc", "NOTES.md"]);
    assert_survives_each_killed_git(&repo, &["check", "--since", "HEAD~2"]);
}

#[test]
fn when_git_is_killed_in_a_partial_clone_that_lacks_nothing() {
    let repo = eventful();
    repo.git(&["config", "uploadpack.allowFilter", "true"]);
    let clone = repo.clone_to("clone", &["--filter=blob:limit=1m"]);
    assert_survives_each_killed_git(&clone, &["drift", "--json"]);
    assert_survives_each_killed_git(&clone, &["drift", "--doc", "NOTES.md"]);
}

#[test]
fn when_an_object_is_corrupt_or_missing() {
    let (repo, _) = with_fact(FACT, &["--source", FILE]);
    rename_function(&repo);
    for name in [
        "HEAD~:src/import.rs",
        "HEAD~:src",
        "HEAD:src/import.rs",
        "HEAD~",
    ] {
        let oid = repo.git(&["rev-parse", name]);
        let file = repo.path(format!(".git/objects/{}/{}", &oid[..2], &oid[2..]));
        let whole = fs::read(&file).unwrap();
        for damage in [None, Some("garbage")] {
            fs::remove_file(&file).unwrap();
            if let Some(damage) = damage {
                fs::write(&file, damage).unwrap();
            }
            forget(&repo);
            repo.memory(&["drift"]).exits(2).never_says("partial");
            assert_ne!(repo.memory(&["check", "--since", "HEAD~"]).code, Some(0));
            fs::write(&file, &whole).unwrap();
            assert_eq!(levels(&repo), ["stale"], "{name}");
        }
    }
}

#[test]
fn personal_git_settings_change_no_answer() {
    let repo = eventful();
    let answers = || {
        forget(&repo);
        [&["drift", "--json"][..], &["drift", "--doc", "NOTES.md"]]
            .map(|args| repo.memory(args).exits(1).stdout)
    };
    let right = answers();
    for (name, value) in [
        ("blame.ignoreRevsFile", ".git-blame-ignore-revs"),
        ("log.follow", "true"),
        ("log.showRoot", "false"),
        ("log.showSignature", "true"),
        ("diff.renames", "copies"),
        ("diff.orderFile", "missing"),
        ("grep.patternType", "perl"),
        ("color.ui", "always"),
        ("i18n.logOutputEncoding", "UTF-16"),
    ] {
        repo.git(&["config", "--global", name, value]);
    }
    assert_eq!(answers(), right);
}

#[test]
fn a_graft_changes_no_answer() {
    let (repo, _) = with_fact(FACT, &[]);
    rename_function(&repo);
    repo.commit("Later");
    repo.git(&["replace", "--graft", "HEAD~"]);
    repo.write(".git/info/grafts", repo.git(&["rev-parse", "HEAD~"]) + "\n");
    assert_eq!(levels(&repo), ["stale"]);
    forget(&repo);
    assert_eq!(levels(&repo), ["stale"]);
}
