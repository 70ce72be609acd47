//! What it prints, stream by stream.

use crate::support::Transcript;

#[test]
fn document() {
    let mut transcript = Transcript::with_code();
    transcript.prepare(r"printf '# Notes\n\nCall `parse_header` first.\n\nWebhooks are in src/gateway.rs.\n' > NOTES.md");
    transcript.commit("Write notes");
    transcript.show("git memory drift --doc NOTES.md");
    transcript
        .prepare("echo 'fn read_rows() {}' > src/import.rs; git mv src/gateway.rs src/webhooks.rs");
    transcript.commit("Rework the code");
    transcript.show(
        "git memory drift --doc NOTES.md
         git memory drift --doc NOTES.md --json
         git memory drift --doc MISSING.md
         git memory drift",
    );
    transcript.matches("drift_doc");
}

#[test]
fn instruction_files() {
    let mut transcript = Transcript::with_code();
    transcript.show("git memory drift --doc");
    transcript.prepare(
        r"printf 'lint:\ndocs:\ntest-unit:\n' > Makefile
          printf -- '- Run `make docs`.\n- Then `make test-units`.\n- See src/io/gateway.rs.\n' > AGENTS.md",
    );
    transcript.commit("Write instructions");
    transcript.prepare(r"printf 'lint:\ntest-unit:\n' > Makefile");
    transcript.commit("Stop building the docs");
    transcript.show("git memory drift --doc");
    transcript.matches("drift_doc_found");
}
