//! What the commands print, stream by stream.

use crate::support::Transcript;

#[test]
fn handoff() {
    let mut transcript = Transcript::with_code();
    transcript.show(r#"git memory handoff ls
         git memory handoff show
         git memory handoff save --goal 'Read CSV' --state 'Half done' --done 'Headers' --decided 'No quoting yet' --next 'Quotes'
         echo 'Tokens expire hourly' | git memory handoff save Auth/Login --learned - --open 'Who renews them?' --by codex
         git memory handoff save --learned "$TOKEN"
         git memory handoff save --done ' '
         git memory handoff save"#);
    transcript.matches("handoff_save");

    transcript.prepare(
        "cd .git/memory; touch -t 202603020910 */main.md; touch -t 202603020920 */auth*.md",
    );
    transcript.show(
        "git memory handoff show
         git memory handoff show Auth/Login --json
         git memory handoff show mian
         git memory handoff ls
         git memory handoff ls --json",
    );
    transcript.matches("handoff_show");
}
