//! The files through which a repository configures an engine that runs in it.

/// Hooks, servers, permissions and skills. Gemini also takes its endpoint and key from `.env`.
const SETTINGS: [&str; 10] = [
    ".claude",
    ".codex",
    ".gemini",
    ".agents",
    ".cursor",
    ".opencode",
    "opencode.json",
    ".mcp.json",
    ".env",
    ".envrc",
];

/// Engines obey these and follow their imports. Under another name they are only something to read.
const INSTRUCTIONS: [&str; 5] = [
    "AGENTS.md",
    "AGENTS.override.md",
    "CLAUDE.md",
    "CLAUDE.local.md",
    "GEMINI.md",
];

/// The path under which a model may be shown a repository's file, so that it takes no effect.
pub fn inert_path(path: &str) -> Option<String> {
    let is_among =
        |names: &[&str], step: &str| names.iter().any(|name| name.eq_ignore_ascii_case(step));
    if path.split('/').any(|step| is_among(&SETTINGS, step)) {
        return None;
    }
    let instructs = is_among(&INSTRUCTIONS, path.rsplit('/').next()?);
    Some(if instructs {
        format!("{path}.txt")
    } else {
        path.into()
    })
}
