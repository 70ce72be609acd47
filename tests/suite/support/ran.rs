//! A finished command, with assertions that show all of it when they fail.

use std::process::Output;

#[derive(Debug)]
pub struct Ran {
    command: String,
    /// `None` if a signal ended it.
    pub code: Option<i32>,
    pub stdout: String,
    pub stderr: String,
}

impl Ran {
    pub fn new(command: String, output: &Output) -> Self {
        let text = |bytes| String::from_utf8_lossy(bytes).into_owned();
        Self {
            command,
            code: output.status.code(),
            stdout: text(&output.stdout),
            stderr: text(&output.stderr),
        }
    }

    #[track_caller]
    fn expect(self, holds: bool, what: &str) -> Self {
        assert!(
            holds,
            "`{}` should {what}\nexit {:?}\n--- stdout\n{}--- stderr\n{}",
            self.command, self.code, self.stdout, self.stderr
        );
        self
    }

    #[track_caller]
    pub fn ok(self) -> Self {
        self.exits(0)
    }

    #[track_caller]
    pub fn exits(self, code: i32) -> Self {
        let holds = self.code == Some(code);
        self.expect(holds, &format!("exit {code}"))
    }

    /// Stdout or stderr holds `words`.
    #[track_caller]
    pub fn says(self, words: &str) -> Self {
        let holds = self.stdout.contains(words) || self.stderr.contains(words);
        self.expect(holds, &format!("say {words:?}"))
    }

    #[track_caller]
    pub fn never_says(self, words: &str) -> Self {
        let holds = !self.stdout.contains(words) && !self.stderr.contains(words);
        self.expect(holds, &format!("not say {words:?}"))
    }

    #[track_caller]
    pub fn silent(self) -> Self {
        let holds = self.stdout.is_empty() && self.stderr.is_empty();
        self.expect(holds, "say nothing")
    }

    #[track_caller]
    pub fn json(&self) -> serde_json::Value {
        serde_json::from_str(&self.stdout)
            .unwrap_or_else(|cause| panic!("`{}`: {cause}\n{}", self.command, self.stdout))
    }
}
