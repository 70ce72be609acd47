//! Deciding on many proposals by their origin.

use crate::support::Repo;
use crate::support::recall::{BOM, CENTS, RETRY};

fn propose_from(repo: &Repo, text: &str, source: &str) -> String {
    let ran = repo.memory(&["propose", "gotcha", text, "--from", source]);
    ran.ok().stdout.trim().into()
}

#[test]
fn a_system_or_a_prefix_chooses_proposals() {
    let repo = Repo::with_code();
    let root = propose_from(&repo, BOM, "rules:AGENTS.md#L3");
    let nested = propose_from(&repo, CENTS, "rules:web/AGENTS.md");
    let ticket = propose_from(&repo, RETRY, "jira:OPS-12");
    for nothing in ["rule", "jira:OPS-1", "rules:AGENT", "AGENTS.md"] {
        repo.memory(&["accept", "--from", nothing])
            .exits(1)
            .says("No proposal is from");
    }
    repo.memory(&["accept", "--from", "rules", "--by", "nobody"])
        .exits(1);
    repo.memory(&["accept", "--from", "rules:AGENTS.md"]).ok();
    assert_eq!(repo.texts(), [BOM]);
    repo.memory(&["reject", "--from", "Rules"]).ok();
    let statuses = [root, nested, ticket].map(|id| repo.show(&id)["status"].clone());
    assert_eq!(statuses, ["accepted", "rejected", "proposed"]);
}

#[test]
fn accepting_a_proposal_records_who_did() {
    let repo = Repo::with_code();
    let proposal = propose_from(&repo, BOM, "jira:OPS-12");
    let own = repo.add("decision", CENTS, &["--local"]);
    repo.git(&["config", "user.name", "Reviewer"]);
    repo.memory(&["accept", &proposal, &own]).ok();
    assert_eq!(repo.show(&proposal)["accepted"], "Reviewer");
    assert!(repo.show(&own)["accepted"].is_null());
}

#[test]
fn by_matches_the_agent_behind_a_proposal() {
    let repo = Repo::with_code();
    let id = propose_from(&repo, BOM, "jira:OPS-12");
    propose_from(&repo, RETRY, "jira:OPS-13");
    repo.replace(
        &crate::support::file_of(&id),
        "status:",
        "via: codex\nstatus:",
    );
    repo.memory(&["accept", "--by", "Codex"]).ok();
    assert_eq!(repo.texts(), [BOM]);
}
