//! What the commands print, stream by stream.

use crate::support::Transcript;

#[test]
fn search_and_brief() {
    let mut transcript = Transcript::with_drift();
    transcript.show(
        "git memory search amounts
         git memory search amounts --all
         git memory search amounts --agent reviewer
         git memory search amounts --all -n 1
         git memory search 'why are webhooks retried?'
         git memory search header --kind gotcha --file src/import.rs
         git memory search parse_header --json
         git memory search zebra
         git memory search zebra --json
         git memory search amounts -n many
         git memory search",
    );
    transcript.matches("search");

    transcript.show(
        "git memory brief
         git memory brief retry a refund webhook
         git memory brief amounts --agent reviewer
         git memory brief --file src/webhooks.rs
         git memory brief --diff HEAD~1
         git memory brief zebra
         git memory brief --diff nowhere
         git memory brief --file ../outside",
    );
    transcript.matches("brief");

    transcript.show(
        "git memory brief --json
         git memory brief --file src/import.rs --json",
    );
    transcript.matches("brief_json");
}
