//! What differs between the engines: their names, files and events.

use std::path::{Path, PathBuf};

use serde::Serialize;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, clap::ValueEnum)]
#[serde(rename_all = "lowercase")]
pub enum Engine {
    /// Claude Code
    #[value(alias = "claude-code")]
    Claude,
    /// Codex CLI
    Codex,
    /// Gemini CLI
    #[value(alias = "gemini-cli")]
    Gemini,
    /// Antigravity
    #[value(alias = "agy")]
    Antigravity,
    /// Cursor
    Cursor,
}

/// A point in a session at which an engine calls us.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Moment {
    Start,
    SubagentStart,
    Prompt,
    File,
    TurnEnd,
}

/// One of an engine's hook events.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Event {
    pub moment: Moment,
    pub name: &'static str,
    /// The tools that it is wanted for.
    pub matcher: Option<&'static str>,
}

/// Where an engine looks for each thing that we install.
pub struct Files {
    pub hooks: PathBuf,
    pub mcp: PathBuf,
    pub skills: PathBuf,
}

impl Engine {
    pub const ALL: [Self; 5] = [
        Self::Claude,
        Self::Codex,
        Self::Gemini,
        Self::Antigravity,
        Self::Cursor,
    ];

    pub fn as_str(self) -> &'static str {
        match self {
            Self::Claude => "claude",
            Self::Codex => "codex",
            Self::Gemini => "gemini",
            Self::Antigravity => "antigravity",
            Self::Cursor => "cursor",
        }
    }

    pub fn named(word: &str) -> Option<Self> {
        clap::ValueEnum::from_str(word, true).ok()
    }

    /// The events that we install.
    ///
    /// Headless Gemini glues its start's context to the first prompt, and drops both when the session is
    /// resumed. A prompt's own context is kept, so there too the first prompt stands for the start.
    pub fn hooked_events(self) -> Vec<Event> {
        self.events()
            .into_iter()
            .filter(|event| (self, event.moment) != (Self::Gemini, Moment::Start))
            .collect()
    }

    /// The events that we answer.
    pub fn events(self) -> Vec<Event> {
        use Moment::{File, Prompt, Start, SubagentStart, TurnEnd};
        let (events, file_tools): (&[(Moment, &str)], _) = match self {
            Self::Claude => (
                &[
                    (Start, "SessionStart"),
                    (SubagentStart, "SubagentStart"),
                    (Prompt, "UserPromptSubmit"),
                    (File, "PostToolUse"),
                    (TurnEnd, "Stop"),
                ],
                "Read|Edit|Write|NotebookEdit",
            ),
            // Codex has no tool for reading: it runs `cat` and `sed`.
            Self::Codex => (
                &[
                    (Start, "SessionStart"),
                    (Prompt, "UserPromptSubmit"),
                    (File, "PostToolUse"),
                    (TurnEnd, "Stop"),
                ],
                "apply_patch|Bash",
            ),
            Self::Gemini => (
                &[
                    (Start, "SessionStart"),
                    (Prompt, "BeforeAgent"),
                    (File, "AfterTool"),
                    (TurnEnd, "AfterAgent"),
                ],
                "read_file|replace|write_file",
            ),
            // It has no event for a session's start, so the first prompt stands for one.
            Self::Antigravity => (
                &[
                    (Prompt, "PreInvocation"),
                    (File, "PostToolUse"),
                    (TurnEnd, "Stop"),
                ],
                "view_file|write_to_file|replace_file_content|multi_replace_file_content",
            ),
            Self::Cursor => (
                &[
                    (Start, "sessionStart"),
                    (Prompt, "beforeSubmitPrompt"),
                    (File, "postToolUse"),
                    (TurnEnd, "stop"),
                ],
                "Read|Write",
            ),
        };
        let event = |&(moment, name)| Event {
            moment,
            name,
            matcher: (moment == File).then_some(file_tools),
        };
        events.iter().map(event).collect()
    }

    /// Its files from the top of a work tree.
    pub fn project_files(self) -> Files {
        let (hooks, mcp, skills) = match self {
            Self::Claude => (".claude/settings.json", ".mcp.json", ".claude/skills"),
            Self::Codex => (".codex/hooks.json", ".codex/config.toml", ".agents/skills"),
            Self::Gemini => (
                ".gemini/settings.json",
                ".gemini/settings.json",
                ".agents/skills",
            ),
            Self::Antigravity => (
                ".agents/hooks.json",
                ".agents/mcp_config.json",
                ".agents/skills",
            ),
            Self::Cursor => (".cursor/hooks.json", ".cursor/mcp.json", ".agents/skills"),
        };
        Files {
            hooks: hooks.into(),
            mcp: mcp.into(),
            skills: skills.into(),
        }
    }

    /// Its files for all of one user's repositories.
    pub fn user_files(self, home: &Path) -> Files {
        let own = self.user_dir(home);
        let common_skills = home.join(".agents/skills");
        let (hooks, mcp, skills) = match self {
            Self::Claude => (
                "settings.json",
                moved("CLAUDE_CONFIG_DIR")
                    .unwrap_or(home.into())
                    .join(".claude.json"),
                own.join("skills"),
            ),
            Self::Codex => ("hooks.json", own.join("config.toml"), common_skills),
            Self::Gemini => ("settings.json", own.join("settings.json"), common_skills),
            Self::Antigravity => (
                "hooks.json",
                own.join("mcp_config.json"),
                own.join("skills"),
            ),
            Self::Cursor => ("hooks.json", own.join("mcp.json"), common_skills),
        };
        Files {
            hooks: own.join(hooks),
            mcp,
            skills,
        }
    }

    pub fn user_dir(self, home: &Path) -> PathBuf {
        match self {
            Self::Claude => moved("CLAUDE_CONFIG_DIR").unwrap_or_else(|| home.join(".claude")),
            Self::Codex => moved("CODEX_HOME").unwrap_or_else(|| home.join(".codex")),
            Self::Gemini => moved("GEMINI_CLI_HOME")
                .unwrap_or(home.into())
                .join(".gemini"),
            Self::Antigravity => home.join(".gemini/config"),
            Self::Cursor => home.join(".cursor"),
        }
    }

    /// The files that decide its instructions, in groups: it loads the first group of which any file exists.
    pub fn instruction_files(self) -> &'static [&'static [&'static str]] {
        match self {
            Self::Claude => &[
                &["CLAUDE.md", ".claude/CLAUDE.md", "CLAUDE.local.md"],
                &["AGENTS.md"],
            ],
            Self::Codex => &[&["AGENTS.override.md"], &["AGENTS.md"]],
            // `context.fileName` in the settings can name AGENTS.md, much as an import does.
            Self::Gemini => &[&["GEMINI.md", ".gemini/settings.json"]],
            Self::Antigravity => &[&["AGENTS.md", "GEMINI.md"]],
            Self::Cursor => &[&["AGENTS.md"]],
        }
    }

    /// Whether its program is on the PATH, or its settings are in the work tree or the home directory.
    pub fn is_in_use(self, root: Option<&Path>, home: Option<&Path>) -> bool {
        let (program, sign) = match self {
            Self::Claude => ("claude", ".claude"),
            Self::Codex => ("codex", ".codex"),
            Self::Gemini => ("gemini", ".gemini"),
            Self::Antigravity => ("agy", ".agents/hooks.json"),
            Self::Cursor => ("cursor-agent", ".cursor"),
        };
        let path = std::env::var_os("PATH").unwrap_or_default();
        root.is_some_and(|root| root.join(sign).exists())
            || home.is_some_and(|home| self.user_dir(home).is_dir())
            || std::env::split_paths(&path).any(|directory| directory.join(program).is_file())
    }
}

/// The directory to which an engine's variable moves its settings.
fn moved(variable: &str) -> Option<PathBuf> {
    std::env::var_os(variable)
        .filter(|value| !value.is_empty())
        .map(PathBuf::from)
}
