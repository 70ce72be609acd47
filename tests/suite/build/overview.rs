use super::{listed, only, project};
use crate::support::{Repo, fake_token, file_of};

const OLD: &str = "Ledger imports bank statements for small shops.";
const NEW: &str = "Ledger imports and reconciles bank statements.";

fn with_model(repo: &Repo, command: &str) {
    repo.git(&["config", "memory.model", command]);
}

fn overview(repo: &Repo) -> (String, String) {
    only(repo, "--kind", "overview")
}

/// A file that a scripted model wrote in its HOME.
fn noted(repo: &Repo, name: &str) -> String {
    repo.world.at("home").read(name)
}

#[test]
fn it_is_drafted_once_and_a_refresh_starts_from_its_text() {
    let repo = project();
    with_model(&repo, &format!("cat > ~/prompt; echo '{OLD}'"));
    repo.memory(&["build"]).ok();
    assert!(!repo.world.path("home/prompt").exists());
    repo.memory(&["build", "--apply"]).ok();
    let (id, _) = overview(&repo);
    with_model(&repo, &format!("cat > ~/prompt; echo '{NEW}'"));
    repo.memory(&["build", "--apply"]).ok().never_says("Asking");
    assert_eq!(overview(&repo).1, OLD);
    repo.memory(&["build", "--apply", "--refresh"]).ok();
    assert_eq!(overview(&repo), (id.clone(), NEW.into()));
    assert!(noted(&repo, "prompt").contains(OLD) && repo.read("AGENTS.md").contains(NEW));
    repo.memory(&["build", "--apply", "--refresh"]).ok();
    assert_eq!(repo.show(&id)["verified"], repo.head());
}

#[test]
fn whatever_goes_wrong_the_old_overview_stays_and_the_rest_is_written() {
    let token = fake_token();
    for (command, cause) in [
        (
            "echo 'Half of an overview that goes on and on'; echo 'no login' >&2; exit 3",
            "no login",
        ),
        ("echo", "empty answer"),
        ("echo Fine.", "too short"),
        (
            "echo 'I cannot help with reading this repository.'",
            "declined",
        ),
        (
            &format!("echo 'It deploys to production with {token}'"),
            "credential",
        ),
        (
            "while echo 'and more and more and more and more and more'; do :; done",
            "128 KiB limit",
        ),
        ("sleep 600", "stopped after 1 second"),
        ("claude", "Cannot run `claude`"),
    ] {
        let repo = project();
        let file = file_of(&repo.add("overview", OLD, &[]));
        let before = repo.read(&file);
        with_model(&repo, command);
        repo.git(&[
            "config",
            "memory.modelTimeout",
            if command.starts_with("sleep") {
                "1"
            } else {
                "60"
            },
        ]);
        repo.memory(&["build", "--apply", "--refresh"])
            .ok()
            .says("overview is unchanged")
            .says(cause)
            .never_says(&token);
        assert_eq!(repo.read(&file), before);
        assert_eq!(
            (
                listed(&repo, "--tag", "derived").len(),
                listed(&repo, "--kind", "question").len()
            ),
            (3, 8)
        );
    }
}

#[test]
fn nothing_that_the_model_started_outlives_a_time_out_or_our_own_death() {
    for (limit, ending) in [("1", "wait"), ("600", "kill -s KILL $PPID; wait")] {
        let repo = project();
        repo.git(&["config", "memory.modelTimeout", limit]);
        with_model(&repo, &format!("sleep 600 & : > ~/started; {ending}"));
        // Every descendant inherits descriptor 3, so `cat` ends only when all of them have.
        repo.run(
            "sh",
            &["-c", "git-memory build --apply 3>&1 >/dev/null 2>&1 | cat"],
            "",
        )
        .ok();
        assert_eq!(noted(&repo, "started"), "");
    }
}

#[test]
fn the_model_sees_the_last_commit_without_settings_or_links() {
    let repo = project();
    for path in [
        ".claude/settings.json",
        "web/.Gemini/settings.json",
        ".mcp.json",
        ".env",
        "CLAUDE.md",
    ] {
        repo.write(path, "{}\n");
    }
    repo.write(".gitmemory", "[memory]\nmodel = touch ~/committed\n");
    crate::support::symlink(repo.world.path("home"), repo.path("escape")).unwrap();
    repo.commit("Add settings");
    repo.write("uncommitted.txt", "");
    repo.world.script(
        "claude",
        &format!("ls -A > ~/files; env > ~/env; echo '{NEW}'"),
    );
    repo.with_env("GIT_DIR", repo.path(".git").to_str().unwrap())
        .memory(&["build", "--apply"])
        .ok();

    assert_eq!(
        noted(&repo, "files"),
        ".github\n.gitmemory\nCLAUDE.md.txt\ndb\npackage.json\nsrc\n"
    );
    let env = noted(&repo, "env");
    assert!(
        env.contains("GIT_MEMORY_CAPTURE=off\n") && env.contains("GIT_MEMORY_IN_MODEL=1\n"),
        "{env}"
    );
    assert!(
        !env.contains("GIT_DIR=") && !repo.world.path("home/committed").exists(),
        "{env}"
    );
    assert_eq!(
        std::fs::read_dir(repo.world.path("tmp")).unwrap().count(),
        0
    );
}

#[test]
fn each_engine_is_started_read_only() {
    let json = format!(r#"{{"response": "{NEW}"}}"#);
    for (engine, answer, flags) in [
        (
            "claude",
            NEW,
            "--tools Read,Glob,Grep --permission-mode dontAsk --safe-mode",
        ),
        ("codex", NEW, "exec --sandbox read-only"),
        ("gemini", &json, "--policy"),
    ] {
        let repo = project();
        repo.world
            .script(engine, &format!("echo \"$@\" > ~/flags; echo '{answer}'"));
        with_model(&repo, engine);
        assert_eq!(
            repo.memory(&["build", "--apply", "--json"]).ok().json()["overview"]["state"],
            "written"
        );
        assert_eq!(overview(&repo).1, NEW);
        assert!(noted(&repo, "flags").contains(flags), "{engine}");
    }
}

#[test]
fn others_can_write_while_the_model_runs_and_their_overview_wins() {
    let repo = project();
    with_model(
        &repo,
        &format!(
            "cd '{}' && git memory add overview '{OLD}' >&2; echo '{NEW}'",
            repo.root.display()
        ),
    );
    repo.git(&["config", "memory.modelTimeout", "60"]);
    repo.memory(&["build", "--apply"])
        .ok()
        .says("while the model ran");
    assert_eq!(overview(&repo).1, OLD);
}
