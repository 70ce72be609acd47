//! Settings in git's config syntax, read by git itself.

use std::path::Path;

use super::Git;
use crate::error::Result;

/// Keys and values in file order. Git gives sections and names in lower case.
#[derive(Clone, Debug, Default)]
pub struct Config(Vec<(String, String)>);

impl Config {
    /// Everything that applies in `directory`.
    pub fn effective(directory: &Path) -> Result<Self> {
        Git::new(directory, &["config", "-z", "--list"])
            .text()
            .map(|list| Self::from_list(&list))
    }

    /// The content of one file. Includes are not followed.
    pub fn parse(directory: &Path, content: &str) -> Result<Self> {
        let git = Git::new(
            directory,
            &["config", "-z", "--list", "--no-includes", "--file", "-"],
        );
        git.input(content).text().map(|list| Self::from_list(&list))
    }

    fn from_list(list: &str) -> Self {
        let pairs = list
            .split_terminator('\0')
            .map(|entry| entry.split_once('\n').unwrap_or((entry, "true")));
        Self(
            pairs
                .map(|(key, value)| (key.into(), value.into()))
                .collect(),
        )
    }

    pub fn iter(&self) -> impl DoubleEndedIterator<Item = (&str, &str)> {
        self.0
            .iter()
            .map(|(key, value)| (key.as_str(), value.as_str()))
    }

    /// The last value of `key`.
    pub fn get(&self, key: &str) -> Option<&str> {
        self.iter()
            .rfind(|(name, _)| name.eq_ignore_ascii_case(key))
            .map(|(_, value)| value)
    }

    pub fn is_on(&self, key: &str) -> bool {
        self.get(key).is_some_and(|value| {
            ["true", "yes", "on", "1"]
                .iter()
                .any(|on| on.eq_ignore_ascii_case(value))
        })
    }
}
