//! A Markdown file with front matter, kept byte for byte.
//!
//! Front matter is a list of entries rather than a YAML mapping, so that a change rewrites only its
//! own lines and comments, order, unknown keys, a BOM and line ends all survive.

use std::borrow::Cow;
use std::fmt::{self, Display};

use crate::text::{self, BOM, Eol};
use crate::yaml;

/// Why a file that has front matter can't be read.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{cause}")]
pub struct ParseError {
    pub line: usize,
    pub cause: String,
}

impl ParseError {
    pub fn new(line: usize, cause: impl Display) -> Self {
        Self {
            line,
            cause: cause.to_string(),
        }
    }
}

/// The keys that git-memory reads, in the order it writes them.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Key {
    /// It comes first, so that it is never next to a line that another branch changes.
    Removed,
    Id,
    Kind,
    By,
    At,
    Updated,
    Tags,
    Sources,
    Supersedes,
    Commit,
    Verified,
    Status,
    Pinned,
    Agent,
    Contexts,
    Cues,
    Require,
    Forbid,
    Via,
    Accepted,
    Quote,
    Allowed,
    Digest,
}

const KEYS: [(Key, &str); 23] = [
    (Key::Removed, "removed"),
    (Key::Id, "id"),
    (Key::Kind, "kind"),
    (Key::By, "by"),
    (Key::At, "at"),
    (Key::Updated, "updated"),
    (Key::Tags, "tags"),
    (Key::Sources, "sources"),
    (Key::Supersedes, "supersedes"),
    (Key::Commit, "commit"),
    (Key::Verified, "verified"),
    (Key::Status, "status"),
    (Key::Pinned, "pinned"),
    (Key::Agent, "agent"),
    (Key::Contexts, "contexts"),
    (Key::Cues, "cues"),
    (Key::Require, "require"),
    (Key::Forbid, "forbid"),
    (Key::Via, "via"),
    (Key::Accepted, "accepted"),
    (Key::Quote, "quote"),
    (Key::Allowed, "allowed"),
    (Key::Digest, "digest"),
];

impl Key {
    pub fn name(self) -> &'static str {
        KEYS[self as usize].1
    }

    pub fn named(name: &str) -> Option<Self> {
        KEYS.iter()
            .find(|(_, known)| known.eq_ignore_ascii_case(name))
            .map(|(key, _)| *key)
    }
}

/// One key with all its lines, or one comment or blank line.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Entry<'a> {
    pub key: Option<Key>,
    /// The lines as the file holds them, with their endings.
    pub raw: Cow<'a, str>,
    line: usize,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Document<'a> {
    /// Everything up to and including the opening `---` line.
    pub open: Cow<'a, str>,
    pub entries: Vec<Entry<'a>>,
    /// The closing `---` line.
    pub close: Cow<'a, str>,
    pub body: Cow<'a, str>,
}

impl<'a> Document<'a> {
    /// Splits a file. `None` means that it has no front matter.
    pub fn parse(source: &'a str) -> Result<Option<Self>, ParseError> {
        let mut offset = 0;
        let mut lines = source.split_inclusive('\n').zip(1..).map(|(line, number)| {
            offset += line.len();
            (offset - line.len(), line, number)
        });
        let first = lines
            .by_ref()
            .find(|(_, line, _)| !line.trim_start_matches(BOM).trim().is_empty());
        let Some((start, opening, opened_on)) =
            first.filter(|(_, line, _)| line.trim_start_matches(BOM).trim() == "---")
        else {
            return Ok(None);
        };
        let open = Cow::Borrowed(&source[..start + opening.len()]);

        let mut entries: Vec<Entry> = Vec::with_capacity(8);
        // The position in `entries` and in `source` of the key that further lines would continue.
        let mut current: Option<(usize, usize)> = None;
        for (start, line, number) in lines {
            let end = start + line.len();
            let trimmed = line.trim();
            if matches!(line.trim_end(), "---" | "...") {
                return Ok(Some(Self {
                    open,
                    entries,
                    close: line.into(),
                    body: source[end..].into(),
                }));
            }
            let continues =
                line.starts_with([' ', '\t', ']']) || line.starts_with("- ") || trimmed == "-";
            if trimmed.is_empty() || trimmed.starts_with('#') {
                entries.push(Entry {
                    key: None,
                    raw: line.into(),
                    line: number,
                });
            } else if continues && let Some((index, from)) = current {
                entries.truncate(index + 1);
                entries[index].raw = source[from..end].into();
            } else if !continues && let Some(name) = name_of(line) {
                current = Some((entries.len(), start));
                entries.push(Entry {
                    key: Key::named(name),
                    raw: line.into(),
                    line: number,
                });
            } else {
                return Err(ParseError::new(
                    number,
                    "expected `key: value` or the closing `---` of the front matter",
                ));
            }
        }
        Err(ParseError::new(
            opened_on,
            "the front matter has no closing `---`",
        ))
    }

    /// A document with no entries and no text.
    pub fn empty() -> Self {
        Self {
            open: "---\n".into(),
            entries: Vec::new(),
            close: "---\n".into(),
            body: "".into(),
        }
    }

    pub fn eol(&self) -> Eol {
        if self.open.ends_with("\r\n") {
            Eol::CrLf
        } else {
            Eol::Lf
        }
    }

    pub fn entry(&self, key: Key) -> Option<&Entry<'a>> {
        self.entries.iter().find(|entry| entry.key == Some(key))
    }

    /// The body as a clean file would hold it.
    pub fn text(&self) -> String {
        text::clean(&self.body).trim().into()
    }

    pub fn set_text(&mut self, new: &str) {
        self.set_body(format!("\n{}\n", text::clean(new).trim()), "");
    }

    /// Adds a paragraph and leaves the existing bytes as they are.
    pub fn append_text(&mut self, more: &str) {
        let kept = self.body.trim_end_matches(['\r', '\n']).to_owned();
        self.set_body(
            format!("\n\n{}\n", text::trim_lines(&text::clean(more))),
            &kept,
        );
    }

    fn set_body(&mut self, new: String, kept: &str) {
        if !self.close.ends_with('\n') {
            self.close = format!("{}{}", self.close, self.eol().as_str()).into();
        }
        self.body = format!("{kept}{}", self.eol().apply(&new)).into();
    }

    pub fn set(&mut self, key: Key, value: &str) {
        match key {
            // These are meant to be read as times.
            Key::At | Key::Updated => self.put(key, value),
            _ => self.put(key, &yaml::scalar(value)),
        }
    }

    /// Sets `key`, or removes it.
    pub fn set_optional(&mut self, key: Key, value: Option<&str>) {
        match value {
            Some(value) => self.set(key, value),
            None => self.remove(key),
        }
    }

    /// Sets `key` to `true`, or removes it.
    pub fn set_flag(&mut self, key: Key, on: bool) {
        if on {
            self.put(key, "true")
        } else {
            self.remove(key)
        }
    }

    /// Sets a comma-separated list, or removes the key if there are no items.
    pub fn set_list(&mut self, key: Key, items: &[impl AsRef<str>]) {
        let items: Vec<&str> = items.iter().map(AsRef::as_ref).collect();
        let joined = items.join(", ");
        if items.is_empty() {
            self.remove(key);
        } else if split_list(&joined) == items {
            self.set(key, &joined);
        } else {
            let quoted: Vec<String> = items.into_iter().map(yaml::quoted).collect();
            self.put(key, &format!("[{}]", quoted.join(", ")));
        }
    }

    pub fn remove(&mut self, key: Key) {
        self.entries.retain(|entry| entry.key != Some(key));
    }

    /// Moves `key` to just above `other`, if the document has both.
    pub fn move_above(&mut self, key: Key, other: Key) {
        let place =
            |entries: &[Entry], key| entries.iter().position(|entry| entry.key == Some(key));
        if let Some((from, _)) = place(&self.entries, key).zip(place(&self.entries, other)) {
            let entry = self.entries.remove(from);
            let to = place(&self.entries, other).unwrap_or(from);
            self.entries.insert(to, entry);
        }
    }

    fn put(&mut self, key: Key, yaml: &str) {
        let raw = format!("{}: {yaml}{}", key.name(), self.eol().as_str()).into();
        let place = self.entries.iter().position(|entry| entry.key == Some(key));
        self.remove(key);
        let after_earlier_keys = || {
            self.entries
                .iter()
                .rposition(|entry| entry.key.is_some_and(|other| other < key))
                .map_or(0, |at| at + 1)
        };
        self.entries.insert(
            place.unwrap_or_else(after_earlier_keys),
            Entry {
                key: Some(key),
                raw,
                line: 1,
            },
        );
    }
}

impl Display for Document<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.open)?;
        for entry in &self.entries {
            f.write_str(&entry.raw)?;
        }
        write!(f, "{}{}", self.close, self.body)
    }
}

impl Entry<'_> {
    /// The key as written. Comments and blank lines have none.
    pub fn name(&self) -> Option<&str> {
        if self.raw.trim_start().starts_with('#') {
            None
        } else {
            name_of(&self.raw)
        }
    }

    fn after_colon(&self) -> &str {
        self.raw.split_once(':').map_or("", |(_, value)| value)
    }

    /// The value as one string. A plain value is the literal rest of its line.
    pub fn scalar(&self) -> Result<Cow<'_, str>, ParseError> {
        let value = self.after_colon().trim();
        if !value.starts_with(['"', '\'']) && !value.contains('\n') {
            return Ok(value.into());
        }
        yaml::parse::<String>(value)
            .map(|read| read.trim().to_owned().into())
            .map_err(|cause| self.yaml_error(&cause))
    }

    /// The same for free text, where `"Bob" Smith` only looks quoted and is taken literally.
    pub fn free_text(&self) -> String {
        self.scalar()
            .map_or_else(|_| self.after_colon().trim().into(), String::from)
    }

    /// A value that can't hold ` #`, so that what follows one is a comment.
    pub fn word(&self) -> Result<Cow<'_, str>, ParseError> {
        Ok(match self.scalar()? {
            Cow::Borrowed("~" | "null") => "".into(),
            Cow::Borrowed(plain) => plain
                .split_once(" #")
                .map_or(plain, |(word, _)| word.trim_end())
                .into(),
            quoted => quoted,
        })
    }

    /// The value as a list: comma-separated, `[a, b]`, or one item a line.
    pub fn list(&self) -> Result<Vec<String>, ParseError> {
        let value = self.after_colon().trim();
        let below = self
            .after_colon()
            .split_once('\n')
            .map_or("", |(_, below)| below);
        let is_block = below
            .lines()
            .map(str::trim)
            .find(|line| !line.is_empty() && !line.starts_with('#'));
        let items = if value.starts_with('[') {
            // `[wip], x` only begins like a flow list.
            yaml::parse::<Vec<String>>(value).or_else(|cause| {
                let goes_on = value
                    .split_once(']')
                    .is_some_and(|(_, rest)| !rest.trim().is_empty());
                if goes_on && !value.contains('\n') {
                    Ok(split_list(value).into_iter().map(String::from).collect())
                } else {
                    Err(cause)
                }
            })
        } else if is_block.is_some_and(|line| line.starts_with(['-', '*', '+'])) {
            let dashed = |line: &str| match line.trim().strip_prefix(['*', '+']) {
                Some(item) => format!("-{item}\n"),
                None => format!("{}\n", line.trim()),
            };
            yaml::parse(&below.lines().map(dashed).collect::<String>())
        } else if matches!(value, "~" | "null") {
            Ok(Vec::new())
        } else {
            // `"a", "b"` is a flow list without its brackets.
            match self.scalar() {
                Ok(joined) => Ok(split_list(&joined).into_iter().map(String::from).collect()),
                Err(_) => yaml::parse(&format!("[{value}]")),
            }
        };
        let mut items: Vec<String> = items.map_err(|cause| self.yaml_error(&cause))?;
        items.retain(|item| !item.is_empty());
        Ok(items)
    }

    pub fn error(&self, cause: impl Display) -> ParseError {
        ParseError::new(self.line, cause)
    }

    fn yaml_error(&self, cause: &str) -> ParseError {
        let cause = cause.split(" at line ").next().unwrap_or(cause);
        self.error(format!(
            "the value of `{}` can't be read ({cause})",
            self.name().unwrap_or_default()
        ))
    }
}

fn name_of(line: &str) -> Option<&str> {
    let name = line.split_once(':')?.0.trim().trim_matches(['"', '\'']);
    (!name.is_empty() && !name.contains('\n')).then_some(name)
}

/// Splits at commas, except those inside the braces of a glob.
pub fn split_list(text: &str) -> Vec<&str> {
    let mut depth = 0_usize;
    let separates = |c| {
        match c {
            '{' => depth += 1,
            '}' => depth = depth.saturating_sub(1),
            _ => {}
        }
        c == ',' && depth == 0
    };
    text.split(separates)
        .map(str::trim)
        .filter(|item| !item.is_empty())
        .collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn parse(source: &str) -> Document<'_> {
        Document::parse(source).unwrap().unwrap()
    }

    #[test]
    fn a_change_rewrites_only_its_own_lines() {
        let source = "\u{feff}---\r\n# why\r\nKind: Gotcha\r\ntags:\r\n  - a\r\n\r\n  - b\r\nx-owner: {a: 1}\r\n---\r\nText";
        let mut document = parse(source);
        assert_eq!(document.to_string(), source);
        document.set(Key::Verified, "abc");
        assert_eq!(
            document.to_string(),
            source.replace("x-owner", "verified: abc\r\nx-owner")
        );
    }

    #[test]
    fn every_list_style_reads_the_same() {
        for value in [
            " a, 1e5",
            " [a, 1e5]",
            "\n- a\n- 1e5",
            " # c\n  - 'a'\n  # c\n  - 1e5",
            "\n  * a\n  * 1e5",
            " \"a, 1e5\"",
            " \"a\", \"1e5\"",
            " [\n  a,\n  1e5\n]",
        ] {
            let source = format!("---\ntags:{value}\n---\n");
            assert_eq!(
                parse(&source).entry(Key::Tags).unwrap().list().unwrap(),
                ["a", "1e5"],
                "{value:?}"
            );
        }
    }

    #[test]
    fn what_we_write_reads_back_here_and_as_yaml() {
        for value in [
            "Ops: nightly",
            "1234567",
            "no",
            "a #b",
            "[bot]",
            "\"q\"",
            "two\nlines",
            "*star",
            "é\u{85}\u{2028}x",
            "~",
        ] {
            let mut document = Document::empty();
            document.set(Key::By, value);
            let written = document.to_string();
            assert_eq!(
                parse(&written).entry(Key::By).unwrap().scalar().unwrap(),
                value
            );
            let read: std::collections::BTreeMap<String, String> =
                yaml::parse(&document.entries[0].raw).unwrap();
            assert_eq!(read["by"], value);
        }
    }

    #[test]
    fn a_quote_behind_a_no_break_space_opens_no_string() {
        let mut document = Document::empty();
        document.set(Key::By, "\u{a0}\"Dana");
        assert_eq!(
            parse(&document.to_string())
                .entry(Key::By)
                .unwrap()
                .scalar()
                .unwrap(),
            "\"Dana"
        );
    }

    #[test]
    fn items_with_commas_survive() {
        let mut document = Document::empty();
        let items = ["file:a,b.rs", "file:src/*.{c,h}"];
        document.set_list(Key::Sources, &items);
        assert_eq!(
            parse(&document.to_string())
                .entry(Key::Sources)
                .unwrap()
                .list()
                .unwrap(),
            items
        );
    }

    #[test]
    fn a_flood_of_brackets_never_reaches_the_yaml_parser() {
        let source = format!("---\ntags: {}\n---\n", "[".repeat(250_000));
        assert!(
            parse(&source)
                .entry(Key::Tags)
                .unwrap()
                .list()
                .unwrap_err()
                .cause
                .contains("too many brackets")
        );
    }

    #[test]
    fn faults_carry_their_line() {
        assert_eq!(Document::parse("# Notes\n---\n"), Ok(None));
        assert_eq!(Document::parse("---\nkind: gotcha\n").unwrap_err().line, 1);
        assert_eq!(
            Document::parse("---\nkind: gotcha\nno colon\n---\n")
                .unwrap_err()
                .line,
            3
        );
    }
}
