//! What the command prints, stream by stream.

use crate::support::Transcript;

#[test]
fn auditing() {
    let mut transcript = Transcript::with_drift();
    transcript.prepare(
        r#"printf '[{"id": "%s", "verdict": "outdated", "reason": "The function is gone.", "correction": "The importer reads rows with `read_rows`."}, {"id": "%s", "verdict": "holds", "sure": true}]' $BOM $CENTS > ../answer
           git config memory.model "cat $PWD/../answer""#,
    );
    transcript.show(
        "git memory audit --limit 1
         git memory audit $RETRY --json
         git memory audit $PROPOSED
         git memory audit --limit 0
         git memory audit --pairs
         git memory audit --apply $BOM $CENTS $RETRY",
    );
    transcript.matches("audit");
}
