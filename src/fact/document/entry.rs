//! One entry of the front matter, and its value in each way that people write one.

use std::borrow::Cow;
use std::fmt::Display;

use super::key::Key;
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

/// One key with all its lines, or one comment or blank line.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Entry<'a> {
    pub key: Option<Key>,
    /// The lines as the file holds them, with their endings.
    pub raw: Cow<'a, str>,
    pub(super) line: usize,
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

pub(super) fn name_of(line: &str) -> Option<&str> {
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
