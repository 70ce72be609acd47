//! Tags, and the names of agents and contexts, as people type them.

use super::split_list;
use crate::error::{Error, Result};
use crate::text;

/// Splits typed tags at commas, and drops repeats.
pub fn tags(typed: &[String]) -> Vec<String> {
    let mut tags: Vec<String> = Vec::new();
    for tag in typed
        .iter()
        .flat_map(|list| split_list(list))
        .map(text::one_line)
    {
        if !tags.iter().any(|known| known.eq_ignore_ascii_case(&tag)) {
            tags.push(tag);
        }
    }
    tags
}

/// Checks the name of an agent or a context.
pub fn slug(name: &str) -> Result<String> {
    let usable = name.starts_with(char::is_alphanumeric)
        && name
            .chars()
            .all(|c| c.is_alphanumeric() || "-_.".contains(c));
    if !usable {
        return Err(Error::refused(format!("`{name}` can't be a name."))
            .hint("Use letters, digits, `-`, `_` and `.`, as in `code-reviewer`."));
    }
    Ok(name.into())
}

/// Puts each typed cue on one line, and drops empty ones.
pub fn cues(typed: &[String]) -> Vec<String> {
    typed
        .iter()
        .map(|cue| text::one_line(cue))
        .filter(|cue| !cue.is_empty())
        .collect()
}
