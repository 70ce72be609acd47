//! Finds declarations in a commit message.
//!
//! Git's own parser reads only the last paragraph, so it loses a trailer above `Co-Authored-By`
//! and all but the last message of a squash.

use crate::fact::{FactId, Kind, UnknownKind};
use crate::time::Timestamp;
use crate::{markdown, text};

const PREFIXES: [&str; 2] = ["ptln-", "memory-"];
const LINES_GIT_ADDS: [&str; 5] = [
    "(cherry picked from commit ",
    "This reverts ",
    "# Conflicts:",
    "# This is ",
    "---",
];

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Declaration {
    pub kind: Kind,
    pub text: String,
}

impl Declaration {
    pub fn id(&self, authored: Timestamp) -> FactId {
        FactId::declared(authored, self.kind, &self.text)
    }
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Trailer {
    Declares(Declaration),
    Misspelt { key: String, kind: UnknownKind },
}

/// The trailers of ours in `message`. `mapped` are the team's own keys.
pub fn trailers(message: &str, mapped: &[(String, Kind)]) -> Vec<Trailer> {
    let mut found = Vec::new();
    let mut open: Option<usize> = None;
    let message = text::clean(message);
    // A squash indents the messages that it joins, fences and all.
    let flush: String = message
        .lines()
        .flat_map(|line| [line.trim_start(), "\n"])
        .collect();
    let fences = markdown::fences(&flush);
    let mut end = 0;
    for line in message.lines() {
        let trimmed = line.trim();
        let indent = line.len() - line.trim_start().len();
        let start = end;
        end += line.trim_start().len() + 1;
        if fences.iter().any(|fence| fence.contains(&start)) {
            open = None;
            continue;
        }
        // A forge's squash makes a list item of each subject.
        let pair = key_and_value(trimmed.trim_start_matches("* "));
        if let Some(trailer) = pair.and_then(|(key, value)| ours(key, value, mapped)) {
            found.push(trailer);
            open = Some(indent);
        } else if let Some((Trailer::Declares(declaration), opened_at)) = found.last_mut().zip(open)
        {
            let another_trailer = indent <= opened_at
                && pair.is_some_and(|(key, _)| {
                    key.starts_with(|c: char| c.is_ascii_uppercase()) || key.contains('-')
                });
            if trimmed.is_empty()
                || another_trailer
                || LINES_GIT_ADDS
                    .iter()
                    .any(|start| trimmed.starts_with(start))
            {
                open = None;
            } else {
                declaration
                    .text
                    .push_str(if declaration.text.is_empty() { "" } else { " " });
                declaration.text.push_str(trimmed);
            }
        }
    }
    found
}

fn key_and_value(line: &str) -> Option<(&str, &str)> {
    let (key, value) = line.split_once(':')?;
    let key = key.trim_end();
    let is_key = key == "BREAKING CHANGE"
        || (!key.is_empty() && key.chars().all(|c| c.is_ascii_alphanumeric() || c == '-'));
    // `https://…` and `Vec::new` continue a sentence.
    (is_key && !value.starts_with([':', '/'])).then(|| (key, value.trim()))
}

fn ours(key: &str, value: &str, mapped: &[(String, Kind)]) -> Option<Trailer> {
    let declares = |kind| {
        Trailer::Declares(Declaration {
            kind,
            text: value.into(),
        })
    };
    if let Some((_, kind)) = mapped
        .iter()
        .find(|(name, _)| name.eq_ignore_ascii_case(key))
    {
        return Some(declares(*kind));
    }
    let lower = key.to_ascii_lowercase();
    let (prefix, word) = lower.split_at(lower.find('-')? + 1);
    let nearly = PREFIXES
        .iter()
        .any(|own| strsim::damerau_levenshtein(own, prefix) == 1);
    match (PREFIXES.contains(&prefix), word.parse::<Kind>()) {
        (true, Ok(kind)) => Some(declares(kind)),
        // `Memory-Usage: 12 MB` is somebody else's trailer.
        (true, Err(kind))
            if kind.likely.is_some_and(|_| word != "limit") || prefix == PREFIXES[0] =>
        {
            Some(Trailer::Misspelt {
                key: key.into(),
                kind,
            })
        }
        (false, Ok(kind)) if nearly => Some(Trailer::Misspelt {
            key: key.into(),
            kind: UnknownKind {
                word: key.into(),
                likely: Some(kind),
            },
        }),
        _ => None,
    }
}

/// A message as commit-msg sees it, without the comments and the diff that git will remove.
pub fn without_comments(message: &str) -> String {
    let lines = message
        .lines()
        .take_while(|line| !line.contains("------------------------ >8 ------------------------"));
    lines
        .filter(|line| !line.starts_with('#'))
        .map(|line| format!("{line}\n"))
        .collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn declared(message: &str) -> Vec<String> {
        let shown = |trailer| match trailer {
            Trailer::Declares(Declaration { kind, text }) => format!("{kind}: {text}"),
            Trailer::Misspelt { key, kind } => format!("{key}? {:?}", kind.likely),
        };
        trailers(message, &[("Decision-Log".into(), Kind::Decision)])
            .into_iter()
            .map(shown)
            .collect()
    }

    #[test]
    fn trailers_are_found_anywhere_and_continue_to_their_end() {
        let message = "Subject\r\n\r\nptln-GOTCHA: one\r\ntwo\r\n  Note: three\r\nhttps://x.io\r\nSigned-off-by: A\r\nnot this\r\n\r\n\
                       \x20   Memory-Decision:\r\n    squashed\r\n    (cherry picked from commit abc)\r\n\r\ndecision-log: mapped\r\n\r\nprose";
        assert_eq!(
            declared(message),
            [
                "gotcha: one two Note: three https://x.io",
                "decision: squashed",
                "decision: mapped"
            ]
        );
    }

    #[test]
    fn fences_and_other_peoples_trailers_declare_nothing() {
        assert_eq!(
            declared(
                "```\nPtln-Gotcha: example\n~~~\n```\nMemory-Usage: 12 MB\nMemory-Limit: 1G\nSee Ptln-Gotcha: x"
            ),
            [""; 0]
        );
    }

    #[test]
    fn misspellings_are_reported() {
        assert_eq!(
            declared("Ptln-Gotcah: a\nMemory-Lesson: b\nPlnt-Gotcha: c\nPtnl-Decision: d"),
            [
                "Ptln-Gotcah? Some(Gotcha)",
                "Memory-Lesson? Some(Gotcha)",
                "Ptnl-Decision? Some(Decision)"
            ]
        );
    }

    /// Ids are stored, so the hash can never change.
    #[test]
    fn the_id_is_pinned_and_survives_rewrapping() {
        let id = |text: &str| {
            Declaration {
                kind: Kind::Gotcha,
                text: text.into(),
            }
            .id(Timestamp::from_seconds(0))
        };
        assert_eq!(id("Use  UTC.").as_str(), "19700101-000000-1e2dc36fe17c7e71");
        assert_eq!(id("Use  UTC."), id("use utc"));
    }
}
