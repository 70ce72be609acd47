//! How each engine is told to answer one prompt, change nothing and load no hooks or servers.

use std::path::Path;
use std::process::Command;

use super::Purpose;
use crate::config::Personal;
use crate::error::{Error, IoContext, Result};
use crate::{fact, text};

/// Gemini has no flag for its tools, and its plan mode approves its own exit when run headless.
const GEMINI_NO_TOOLS: &str = "[[rule]]\ntoolName = \"*\"\ndecision = \"deny\"\npriority = 900\n";
const GEMINI_READING: &str = "[[rule]]\ntoolName = [\"read_file\", \"glob\", \"grep_search\"]\ndecision = \"allow\"\npriority = 950\n";

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Engine<'a> {
    Claude,
    Codex,
    Gemini,
    /// A shell command line, like git's editor setting.
    Command(&'a str),
}

impl<'a> Engine<'a> {
    pub fn chosen(settings: Personal<'a>) -> Self {
        let Some(set) = settings.model() else {
            return Self::Claude;
        };
        let known = [Self::Claude, Self::Codex, Self::Gemini];
        known
            .into_iter()
            .find(|engine| engine.name().eq_ignore_ascii_case(set))
            .unwrap_or(Self::Command(set))
    }

    /// The program, without arguments or variables, which may hold a key.
    pub fn name(self) -> &'a str {
        match self {
            Self::Claude => "claude",
            Self::Codex => "codex",
            Self::Gemini => "gemini",
            Self::Command(line) => line
                .split_whitespace()
                .find(|word| !word.contains('='))
                .unwrap_or("sh"),
        }
    }

    /// `scratch` is a folder for files that the engine needs while it runs.
    pub fn command(self, purpose: Purpose, scratch: &Path) -> Result<Command> {
        let reads = matches!(purpose, Purpose::Overview { .. });
        let is_small = purpose == Purpose::Capture;
        let mut command = Command::new(if matches!(self, Self::Command(_)) {
            "sh"
        } else {
            self.name()
        });
        match self {
            Self::Claude => {
                command.args(["-p", "--model", if is_small { "haiku" } else { "sonnet" }]);
                command.args(["--tools", if reads { "Read,Glob,Grep" } else { "" }]);
                // No `--allowedTools`: reading in its own folder needs no approval, and reading elsewhere gets none.
                command.args([
                    "--permission-mode",
                    "dontAsk",
                    "--safe-mode",
                    "--strict-mcp-config",
                ]);
                command.args([
                    "--settings",
                    r#"{"disableAllHooks":true}"#,
                    "--no-session-persistence",
                ]);
                command.args(["--output-format", "text"]);
            }
            Self::Codex => {
                command.args([
                    "exec",
                    "--sandbox",
                    "read-only",
                    "--ephemeral",
                    "--ignore-user-config",
                ]);
                command.args(["--skip-git-repo-check", "--disable", "hooks"]);
                if !reads {
                    command.args(["--disable", "shell_tool"]);
                }
                command.arg("-");
            }
            Self::Gemini => {
                let policy = scratch.join("policy.toml");
                let rules = [GEMINI_NO_TOOLS, if reads { GEMINI_READING } else { "" }].join("\n");
                std::fs::write(&policy, rules).on("write", &policy)?;
                command.args([
                    "-p",
                    "Follow the instructions above.",
                    "--output-format",
                    "json",
                    "--skip-trust",
                ]);
                command.arg("--policy").arg(policy);
                if is_small {
                    command.args(["-m", "flash"]);
                }
            }
            Self::Command(line) => {
                command.args(["-c", line]);
            }
        }
        Ok(command)
    }

    /// Claude and Gemini replace `@path` in a prompt with that file, whatever tools they have.
    pub fn prompt(self, prompt: &str) -> String {
        if matches!(self, Self::Claude | Self::Gemini) {
            prompt.replace('@', "\\@")
        } else {
            prompt.into()
        }
    }

    /// The answer in what the engine printed.
    pub fn answer(self, output: String) -> Result<String> {
        if self != Self::Gemini {
            return Ok(output);
        }
        let reply: serde_json::Value = serde_json::from_str(&output).unwrap_or_default();
        reply["response"]
            .as_str()
            .filter(|_| reply["error"].is_null())
            .map(String::from)
            .ok_or_else(|| {
                let cause = reply["error"]["message"].as_str().unwrap_or(&output);
                Error::failed(format!(
                    "`gemini` gave no answer: {}",
                    text::clip(&fact::redact(cause), 300)
                ))
            })
    }
}
