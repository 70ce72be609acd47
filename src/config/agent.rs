//! Whether an agent is running this command, and what the team lets one write.

use super::{Agents, Settings, reading_agent};
use crate::error::{Error, Result};
use crate::text;

/// What engines set for the commands that their agent runs. An engine that another one started has
/// both marks, so those that are more often the guest come first.
const ENGINE_MARKS: [(&str, &str); 6] = [
    ("CODEX_THREAD_ID", "codex"),
    ("CODEX_SANDBOX", "codex"),
    ("GEMINI_CLI", "gemini"),
    ("COPILOT_CLI", "copilot"),
    ("CURSOR_AGENT", "cursor"),
    ("CLAUDECODE", "claude"),
];

/// The agent or engine that runs this command, going by its environment.
pub fn acting_agent() -> Option<String> {
    if let Some(slug) = reading_agent(None) {
        return Some(text::one_line(&slug));
    }
    let is_set = |name| std::env::var_os(name).is_some_and(|value| !value.is_empty());
    let (_, engine) = ENGINE_MARKS.into_iter().find(|(name, _)| is_set(*name))?;
    Some(engine.into())
}

impl Settings {
    /// Whether this command may only make proposals. It keeps an honest agent in line, and is no lock.
    pub fn only_proposes(&self) -> bool {
        self.agents == Agents::Propose && acting_agent().is_some()
    }

    /// Refuses a change that is no proposal, where this command may only make those.
    pub fn admit_change(&self, is_no_proposal: impl FnOnce() -> bool) -> Result<()> {
        if !self.only_proposes() || !is_no_proposal() {
            return Ok(());
        }
        Err(Error::refused("In this repository an agent may only propose facts (`memory.agents = propose`).")
            .hint("Propose the change with `git memory add KIND TEXT --supersedes ID`, or ask a person to run this."))
    }
}
