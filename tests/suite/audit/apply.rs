//! What a model's verdicts can do, and that its faults do nothing.

use serde_json::{Value, json};

use super::{CENTS, FRIDAYS, RETRIES, changed, listed};
use crate::support::{Repo, fake_token, file_of, short};

const CORRECTION: &str = "`retry_limit` gives up on a webhook after 30 attempts.";

/// Makes the model a script that gives `answer`.
fn answering(repo: &Repo, answer: &str) {
    repo.write("../answer", answer);
    running(repo, &format!("cat '{}'", repo.path("../answer").display()));
}

fn running(repo: &Repo, command: &str) {
    repo.git(&["config", "memory.model", command]);
}

fn outdated(id: &str, evidence: &str, correction: &str) -> Value {
    json!({"id": id, "verdict": "outdated", "sure": true, "evidence": evidence, "correction": correction})
}

#[test]
fn verdicts_verify_or_propose_and_retire_nothing() {
    let (repo, [cents, retries, fridays]) = changed();
    let answer = json!([
        {"id": short(&cents), "verdict": "Holds", "sure": true},
        outdated(&retries, "A webhook gets 30 attempts.", CORRECTION),
        {"id": fridays, "verdict": "holds", "sure": false},
    ]);
    answering(&repo, &format!("Here you are:\n```json\n{answer}\n```"));
    let rulings = repo
        .within("src")
        .memory(&["audit", "--apply", "--json"])
        .ok()
        .json();
    assert_eq!(repo.show(&cents)["verified"], repo.head());
    assert!(repo.show(&fridays)["verified"].is_null());
    let mut live = repo.texts();
    live.sort();
    assert_eq!(live, [FRIDAYS, RETRIES, CENTS]);

    let proposal = repo.show(rulings[0]["proposal"].as_str().unwrap());
    assert_eq!(proposal["status"], "proposed");
    assert_eq!(proposal["supersedes"], json!([retries]));
    assert_eq!(proposal["quote"], "+ // A webhook gets 30 attempts.");
    assert_eq!(proposal["sources"][1], "file:src/hooks.rs");
    repo.memory(&["accept", "--from", "audit"]).ok();
    assert!(repo.texts().contains(&CORRECTION.into()) && !repo.texts().contains(&RETRIES.into()));
}

#[test]
fn a_failure_silence_or_malformed_answer_changes_nothing() {
    let (repo, [cents, retries, _]) = changed();
    let order = listed(&repo, &[]);
    let holds = json!({"id": cents, "verdict": "holds", "sure": true});
    let unchanged = || {
        repo.memory(&["audit", "--apply"]).exits(2);
        assert_eq!(
            (repo.status(), listed(&repo, &[])),
            (String::new(), order.clone())
        );
    };
    for command in ["true".into(), format!("echo '[{holds}]'; exit 3")] {
        running(&repo, &command);
        unchanged();
    }
    for answer in [
        "They all hold.".into(),
        "[]".into(),
        format!("[{holds}, {{\"id\": ]"),
        json!([holds, holds]).to_string(),
        json!([holds, {"id": retries, "verdict": "remove"}]).to_string(),
        json!([holds, {"id": retries, "verdict": "false"}]).to_string(),
        json!([holds, {"id": "ffffffff", "verdict": "holds", "sure": true}]).to_string(),
    ] {
        answering(&repo, &answer);
        unchanged();
    }
}

#[test]
fn a_verdict_reaches_only_the_facts_that_were_asked_about() {
    let (repo, [cents, retries, _]) = changed();
    answering(
        &repo,
        &json!([{"id": cents, "verdict": "holds", "sure": true}]).to_string(),
    );
    repo.memory(&["audit", "--apply", &retries])
        .exits(2)
        .says("not asked about");
    assert_eq!(repo.status(), "");
}

#[test]
fn a_correction_is_screened_and_a_made_up_quotation_is_dropped() {
    let (repo, [_, retries, _]) = changed();
    let token = fake_token();
    answering(
        &repo,
        &json!([outdated(
            &retries,
            "",
            &format!("Use {token} for webhooks.")
        )])
        .to_string(),
    );
    repo.memory(&["audit", "--apply", &retries])
        .ok()
        .says("Changed nothing")
        .never_says(&token);
    assert_eq!(repo.status(), "");
    answering(
        &repo,
        &json!([outdated(&retries, "The boss approved this.", CORRECTION)]).to_string(),
    );
    repo.memory(&["audit", "--apply", &retries]).ok();
    repo.memory(&["review"])
        .ok()
        .says("quote: - // A webhook gets 3 attempts.")
        .never_says("boss");
}

#[test]
fn a_fact_that_changes_while_it_is_judged_is_left_alone() {
    let (repo, [cents, ..]) = changed();
    let answer = json!([{"id": cents, "verdict": "holds", "sure": true}]);
    running(
        &repo,
        &format!(
            "echo 'Except in Sweden.' >> '{}'; echo '{answer}'",
            repo.path(file_of(&cents)).display()
        ),
    );
    repo.memory(&["audit", "--apply", &cents])
        .ok()
        .says("changed while it was judged");
    assert!(repo.show(&cents)["verified"].is_null());
}

#[test]
fn later_runs_go_on_down_the_list() {
    let (repo, _) = changed();
    let order = listed(&repo, &[]);
    let judge_next = |id: &str| {
        answering(&repo, &json!([{"id": id, "verdict": "unsure"}]).to_string());
        repo.memory(&["audit", "--apply", "--limit", "1"])
            .ok()
            .says(short(id));
    };
    for id in &order {
        judge_next(id);
    }
    running(&repo, "false");
    repo.memory(&["audit", "--apply"])
        .ok()
        .says("No fact is left");
    assert_eq!(repo.status(), "");
    repo.change("src/other.rs", "Change something");
    judge_next(&order[0]);
}
