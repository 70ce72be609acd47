use std::fs;

use crate::support::recall::{BOM, CENTS, RETRY, briefed, found, propose, texts};
use crate::support::{Repo, World, mcp};

const EVERYTHING: &str = "amounts header webhook ledger";

fn publish(repo: &Repo) {
    repo.commit("Change the facts");
    repo.git(&["push", "-q", "origin", "main"]);
}

/// A repository with a bare remote, and the remote's URL.
fn with_remote(world: &World) -> (Repo, String) {
    let bare = world.at("api.git");
    bare.git(&["init", "-q", "--bare"]);
    bare.git(&["config", "uploadpack.allowFilter", "true"]);
    let (api, url) = (world.repo("api"), format!("file://{}", bare.root.display()));
    api.git(&["remote", "add", "origin", &url]);
    (api, url)
}

#[test]
fn a_fact_arrives_is_superseded_and_is_removed_and_nothing_else_crosses() {
    let world = World::new();
    let (api, url) = with_remote(&world);
    let (web, jobs) = (world.repo("web"), world.repo("jobs"));
    web.memory(&["context", "add", "payments", &url]).ok();
    jobs.memory(&["context", "add", "payments", "../api"]).ok();
    let both_see = |expected: &[&str]| {
        publish(&api);
        web.memory(&["context", "fetch"]).ok().never_says("warning");
        for repo in [&web, &jobs] {
            assert_eq!(found(repo, &[EVERYTHING, "--all"]), expected);
            assert_eq!(briefed(repo, &[]), expected);
            assert_eq!(
                texts(
                    &mcp::call(
                        repo,
                        "memories_search",
                        serde_json::json!({ "query": EVERYTHING })
                    )["facts"]
                ),
                expected
            );
        }
    };

    api.write(".gitmemory", "[memory]\ndir = notes\n");
    let first = api.add("contract", CENTS, &["--context", "payments"]);
    api.add("gotcha", BOM, &[]);
    api.add(
        "gotcha",
        "The ledger closes at midnight UTC each day.",
        &["--context", "finance"],
    );
    api.add(
        "gotcha",
        "The ledger needs a warm cache to start.",
        &["--context", "payments", "--local"],
    );
    let proposal = propose(&api, "The ledger might accept negative amounts.", &[]);
    api.memory(&["edit", &proposal, "--context", "payments"])
        .ok();
    both_see(&[CENTS]);
    web.memory(&["brief", "amounts"]).ok().says("[from api]");
    for (scope, count) in [("context", 1), ("payments", 1), ("api", 1), ("shared", 0)] {
        assert_eq!(
            found(&web, &["amounts", "--scope", scope]).len(),
            count,
            "{scope}"
        );
    }
    web.memory(&["rm", &first]).exits(1);
    web.memory(&["map"]).ok();
    assert!(!web.read("AGENTS.md").contains(CENTS));
    web.run(
        "grep",
        &["-rq", "-e", "ledger", "-e", "parse_header", "."],
        "",
    )
    .exits(1);

    let second = api.add(
        "contract",
        RETRY,
        &["--context", "payments", "--supersedes", &first],
    );
    both_see(&[RETRY]);
    api.add(
        "contract",
        "Each webhook is delivered exactly once.",
        &["--supersedes", &second],
    );
    both_see(&[]);
    let third = api.add(
        "contract",
        "The ledger is append-only, for audits.",
        &["--context", "Payments"],
    );
    both_see(&["The ledger is append-only, for audits."]);
    api.memory(&["rm", &third]).ok();
    both_see(&[]);
}

#[test]
fn an_unreachable_member_is_one_warning_and_its_last_copy_serves() {
    let world = World::new();
    let (api, url) = with_remote(&world);
    api.add("contract", CENTS, &["--context", "payments"]);
    publish(&api);
    let (web, jobs) = (world.repo("web"), world.repo("jobs"));
    web.memory(&["context", "add", "payments", &url]).ok();
    web.memory(&["search", "amounts"])
        .ok()
        .says("context fetch")
        .never_says(CENTS);
    web.memory(&["context", "fetch", "payments"])
        .ok()
        .says("1 fact");
    jobs.memory(&["context", "add", "payments", "../api"]).ok();
    for gone in ["api", "api.git"] {
        fs::remove_dir_all(world.path(gone)).unwrap();
    }
    for ran in [
        web.memory(&["context", "fetch"]),
        jobs.memory(&["search", "amounts"]),
    ] {
        assert_eq!(
            ran.ok()
                .says("last copy still serves")
                .stderr
                .lines()
                .count(),
            1
        );
    }
    for repo in [&web, &jobs] {
        assert_eq!(found(repo, &["amounts"]), [CENTS]);
        repo.memory(&["context", "rm", "payments", "api"]).ok();
        assert!(found(repo, &["amounts"]).is_empty());
        repo.memory(&["context", "rm", "payments"]).exits(1);
    }
}

#[test]
fn a_repository_that_lists_itself_does_not_revive_its_own_facts() {
    let (api, url) = with_remote(&World::new());
    let id = api.add("contract", CENTS, &["--context", "payments"]);
    for _ in 0..2 {
        api.memory(&["context", "add", "payments", &url, "."]).ok();
    }
    assert_eq!(
        api.git(&[
            "config",
            "-f",
            ".gitmemory",
            "--get-all",
            "context.payments.repo"
        ]),
        url
    );
    publish(&api);
    api.memory(&["context", "fetch"]).ok();
    assert_eq!(
        api.memory(&["context", "ls", "--json"]).ok().json()[0]["attached"],
        1
    );
    api.memory(&["rm", &id]).ok();
    assert!(found(&api, &["amounts"]).is_empty());
}

#[test]
fn an_address_can_neither_run_a_program_nor_pass_an_option() {
    let repo = Repo::with_code();
    repo.git(&["config", "--global", "protocol.allow", "always"]);
    repo.world
        .script("git-remote-marker", "touch \"$HOME/ran\"");
    for address in [
        "--upload-pack=git-remote-marker",
        "ext::git-remote-marker",
        "marker::x",
        "marker://x",
    ] {
        repo.memory(&["context", "add", "payments", "--", address])
            .exits(1)
            .says("not the address");
        repo.write(
            ".gitmemory",
            format!("[context \"payments\"]\nrepo = {address}\n"),
        );
        repo.memory(&["context", "fetch"])
            .ok()
            .says("not the address");
    }
    assert!(!repo.world.path("home/ran").exists());
    let with_password = format!("file://me:{}@/nowhere", "hunter2");
    repo.memory(&["context", "add", "payments", &with_password])
        .exits(1)
        .says("credential")
        .never_says("hunter2");
    repo.memory(&["context", "add", "payments", "src"])
        .exits(1)
        .says("not a git repository");
}
