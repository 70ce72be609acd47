//! What engines print when they are our model, from stand-ins that print the same.

use crate::support::{Ran, Repo};

const OVERVIEW: &str = "The ledger keeps a shop's books, and is published as @shop/ledger.";

/// Runs `build --apply` with a script called `program` as the model, and gives the overview too.
fn build(repo: &Repo, program: &str, body: &str) -> (Ran, Option<String>) {
    repo.world
        .script(program, &format!("cat > /dev/null\n{body}"));
    repo.git(&["config", "memory.model", program]);
    let ran = repo.memory(&["build", "--apply"]).ok();
    let listed = repo
        .memory(&["ls", "--kind", "overview", "--json"])
        .ok()
        .json();
    (ran, listed[0]["text"].as_str().map(String::from))
}

#[test]
fn an_error_is_reported_and_never_becomes_the_overview() {
    let cause = "The provider turned this request down for its own reasons.";
    let repo = Repo::with_code();
    for (program, body) in [
        (
            "claude",
            format!(r#"echo '{{"type":"result","is_error":true,"result":"{cause}"}}'"#),
        ),
        (
            "gemini",
            format!(
                r#"printf 'Warning\n{{\n"error": {{"message": "{cause}",\n"code": 1}}\n}}\n' >&2; exit 1"#
            ),
        ),
        ("codex", format!("echo 'ERROR: {cause}' >&2; exit 1")),
        ("wrapper", format!("echo 'API Error: {cause}'")),
    ] {
        let (ran, overview) = build(&repo, program, &body);
        ran.says(cause);
        assert_eq!(overview, None, "{program}");
    }
}

#[test]
fn claude_gets_the_users_provider_but_not_their_folders_and_loses_our_backslash() {
    let repo = Repo::with_code();
    let home = repo.world.at("home");
    home.write(
        ".claude/settings.json",
        r#"{"env":{"PROVIDER":"own"},"apiKeyHelper":"helper","permissions":{"additionalDirectories":["/"]}}"#,
    );
    let reply = serde_json::json!({ "type": "result", "result": OVERVIEW.replace('@', "\\@") });
    home.write("reply", reply.to_string());
    let body = r#"while [ "$1" != --settings ]; do shift; done; { cat "$2"; echo "$PROVIDER"; } > ~/given; cat ~/reply"#;
    assert_eq!(build(&repo, "claude", body).1.as_deref(), Some(OVERVIEW));
    assert_eq!(
        home.read("given"),
        "{\"apiKeyHelper\":\"helper\",\"permissions\":{}}own\n"
    );
}

#[test]
fn only_the_transcript_of_our_own_run_of_gemini_is_removed() {
    let repo = Repo::with_code();
    let home = repo.world.at("home");
    home.write(
        ".gemini/tmp/theirs/.project_root",
        repo.root.to_str().unwrap(),
    );
    let body = r#"mkdir ~/.gemini/tmp/ours && pwd > ~/.gemini/tmp/ours/.project_root && echo '{"response": "The ledger keeps the books of a shop."}'"#;
    assert!(build(&repo, "gemini", body).1.is_some());
    assert!(home.path(".gemini/tmp/theirs").exists() && !home.path(".gemini/tmp/ours").exists());
}
