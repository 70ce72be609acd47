//! What an engine sends on stdin, under whichever keys it uses. Pure.

use std::path::PathBuf;

use serde_json::Value;

use crate::agents::engine::{Engine, Event, Moment};
use crate::error::{Error, Result};
use crate::text::BOM;

/// A command that names more is not about any one of them.
const MOST_PATHS: usize = 32;

const PATCH_HEADS: [&str; 4] = [
    "*** Add File: ",
    "*** Update File: ",
    "*** Delete File: ",
    "*** Move to: ",
];

pub struct Payload(Value);

/// A file that a tool call may be about.
#[derive(Debug, PartialEq, Eq)]
pub enum Mention {
    Path(PathBuf),
    /// A word of a shell command, which counts only if such a file exists.
    Word(PathBuf),
}

impl Payload {
    pub fn parse(input: &str) -> Result<Self> {
        let object = serde_json::from_str(input.trim_start_matches(BOM));
        object
            .map(|object| Self(Value::Object(object)))
            .map_err(|cause| Error::failed(format!("The payload is not a JSON object: {cause}.")))
    }

    /// The first of these JSON pointers that leads to some text.
    fn text(&self, pointers: &[&str]) -> Option<&str> {
        pointers.iter().find_map(|pointer| {
            self.0
                .pointer(pointer)?
                .as_str()
                .filter(|text| !text.is_empty())
        })
    }

    /// Cursor also runs the hooks in Claude's settings, and sends them its own payload.
    pub fn sender(&self, named: Engine) -> Engine {
        if self.text(&["/cursor_version"]).is_some() {
            Engine::Cursor
        } else {
            named
        }
    }

    /// The event that `argument` names, else the one in the payload.
    pub fn event(&self, engine: Engine, argument: Option<&str>) -> Option<Event> {
        let name = argument.or_else(|| self.text(&["/hook_event_name"]))?;
        let bare = name.replace(['-', '_'], "").to_ascii_lowercase();
        let named = |event: &Event| event.name.eq_ignore_ascii_case(&bare);
        // Any engine's name for a moment will do, since Cursor is called by Claude's.
        let moment = match bare.as_str() {
            "start" => Moment::Start,
            "prompt" => Moment::Prompt,
            "file" => Moment::File,
            "pretooluse" if matches!(engine, Engine::Claude | Engine::Codex) => {
                return Some(Event {
                    moment: Moment::File,
                    name: "PreToolUse",
                    matcher: None,
                });
            }
            _ => {
                Engine::ALL
                    .into_iter()
                    .flat_map(Engine::events)
                    .find(named)?
                    .moment
            }
        };
        engine
            .events()
            .into_iter()
            .find(|event| event.moment == moment)
    }

    pub fn session(&self) -> Option<&str> {
        self.text(&["/conversation_id", "/conversationId", "/session_id"])
    }

    pub fn subagent(&self) -> Option<&str> {
        self.text(&["/agent_id"])
    }

    pub fn agent_type(&self) -> Option<&str> {
        self.text(&["/agent_type"])
    }

    /// Whether the session has just lost its context.
    pub fn is_restart(&self) -> bool {
        matches!(self.text(&["/source"]), Some("clear" | "compact"))
    }

    /// Where the agent works. Some engines start hooks beside their settings file.
    pub fn directory(&self) -> PathBuf {
        self.text(&["/cwd", "/workspace_roots/0", "/workspacePaths/0"])
            .unwrap_or(".")
            .into()
    }

    pub fn transcript(&self) -> Option<PathBuf> {
        self.text(&["/transcript_path", "/transcriptPath"])
            .map(PathBuf::from)
    }

    pub fn prompt(&self) -> Option<&str> {
        self.text(&["/prompt"])
    }

    pub fn last_answer(&self) -> Option<&str> {
        self.text(&["/last_assistant_message", "/prompt_response"])
    }

    /// The files of a tool call, as the agent gave them.
    pub fn mentions(&self) -> Vec<Mention> {
        let named = self.text(&[
            "/tool_input/file_path",
            "/tool_input/notebook_path",
            "/tool_input/path",
            "/toolCall/args/AbsolutePath",
            "/toolCall/args/TargetFile",
        ]);
        if let Some(path) = named {
            return vec![Mention::Path(path.into())];
        }
        let command = self.text(&["/tool_input/command"]).unwrap_or_default();
        if command.contains("*** Begin Patch") {
            let paths = command
                .lines()
                .filter_map(|line| PATCH_HEADS.iter().find_map(|head| line.strip_prefix(head)));
            return paths
                .take(MOST_PATHS)
                .map(|path| Mention::Path(path.trim().into()))
                .collect();
        }
        let words = shlex::Shlex::new(command)
            .filter(|word| !word.starts_with('-'))
            .take(MOST_PATHS);
        words
            .map(|word| {
                Mention::Word(
                    word.trim_matches([';', '|', '&', '<', '>', '(', ')'])
                        .into(),
                )
            })
            .collect()
    }
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    #[test]
    fn files_are_found_in_patches_and_commands() {
        let mentions =
            |command: &str| Payload(json!({ "tool_input": { "command": command } })).mentions();
        let patch = "*** Begin Patch\r\n*** Update File: a b.rs\r\n*** Move to: c.rs\n+*** Add File: no\n*** End Patch";
        assert_eq!(
            mentions(patch),
            ["a b.rs", "c.rs"].map(|path| Mention::Path(path.into()))
        );
        assert_eq!(
            mentions("cat -n 'a b.rs' c.rs; \"open"),
            ["cat", "a b.rs", "c.rs"].map(|word| Mention::Word(word.into()))
        );
    }
}
