//! Facts that a repository's own files give: its commands, its CI and its migrations. Pure.
//!
//! A reader states only what a file declares. It names no count or version, and copies no script
//! body, so a fact changes when the way of working does and can't carry a secret.

mod ci;
mod commands;
mod migrations;
pub mod overview;
pub mod questions;

use std::collections::BTreeSet;

use serde::Serialize;

use crate::fact::{FactId, Kind, Source};
use crate::time::Timestamp;
use crate::{conflict, text};

/// 2000-01-01, the time in every id that `build` gives. Being fixed, it lets two branches add the same path.
const ID_TIME: i64 = 946_684_800;

/// Folders whose contents say nothing of how this project is built.
const ASIDE: [&str; 22] = [
    "__fixtures__",
    "__tests__",
    "bench",
    "benchmarks",
    "demo",
    "doc",
    "docs",
    "example",
    "examples",
    "fixtures",
    "fuzz",
    "node_modules",
    "sample",
    "samples",
    "site-packages",
    "spec",
    "templates",
    "test",
    "testdata",
    "tests",
    "third_party",
    "vendor",
];

/// What one derived fact is about.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Topic {
    Commands,
    Ci,
    Migrations,
}

impl Topic {
    pub const ALL: [Self; 3] = [Self::Commands, Self::Ci, Self::Migrations];

    pub fn tag(self) -> &'static str {
        match self {
            Self::Commands => "topic:commands",
            Self::Ci => "topic:ci",
            Self::Migrations => "topic:migrations",
        }
    }

    pub fn kind(self) -> Kind {
        match self {
            Self::Commands | Self::Migrations => Kind::Contract,
            Self::Ci => Kind::Constraint,
        }
    }

    pub fn id(self) -> FactId {
        fixed_id(self.tag())
    }

    pub fn derive(self, tree: &Tree) -> Derived {
        match self {
            Self::Commands => commands::derive(tree),
            Self::Ci => ci::derive(tree),
            Self::Migrations => migrations::derive(tree),
        }
    }
}

fn fixed_id(seed: &str) -> FactId {
    FactId::seeded(Timestamp::from_seconds(ID_TIME), &format!("build {seed}"))
}

/// A repository's files.
pub struct Tree<'a> {
    pub paths: BTreeSet<String>,
    /// A file's text, or why there is none.
    pub content: &'a dyn Fn(&str) -> Result<String, String>,
}

impl Tree<'_> {
    fn has(&self, path: &str) -> bool {
        self.paths.contains(path)
    }

    fn below<'a>(&'a self, prefix: &'a str) -> impl Iterator<Item = &'a str> {
        self.paths
            .range(prefix.to_owned()..)
            .map(String::as_str)
            .take_while(move |path| path.starts_with(prefix))
    }

    fn read(&self, path: &str) -> Result<String, String> {
        let content = (self.content)(path)?;
        match conflict::first_line(&content) {
            Some(line) => Err(format!("it holds conflict markers on line {line}")),
            None if content.contains('\r') && !content.contains('\n') => {
                Err("its lines end in CR alone".into())
            }
            None => Ok(text::clean(&content).into()),
        }
    }
}

/// A file that could not be read as what its name says.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct Skipped {
    pub path: String,
    pub cause: String,
}

/// What the files say about one topic.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Derived {
    /// Empty if they say nothing.
    pub text: String,
    pub sources: Vec<Source>,
    pub skipped: Vec<Skipped>,
}

impl Derived {
    /// Adds an item to the list that `heading` opens.
    fn state(&mut self, heading: &str, item: &str) {
        let opening = if self.text.is_empty() {
            format!("{heading}\n")
        } else {
            String::new()
        };
        self.text += &format!("{opening}\n- {item}");
    }

    fn skip(&mut self, path: &str, cause: &str) {
        self.skipped.push(Skipped {
            path: path.into(),
            cause: text::clip(&crate::fact::redact(cause), 200),
        });
    }
}

fn is_aside(folder: &str) -> bool {
    folder.starts_with('.') || ASIDE.iter().any(|name| name.eq_ignore_ascii_case(folder))
}

/// A name from a file as a code span, which nothing in it can close.
fn code(name: &str) -> String {
    format!(
        "`{}`",
        text::printable(&text::one_line(name)).replace('`', "'")
    )
}

/// The first `most` items, and "and more" if that is not all.
fn listed(items: impl IntoIterator<Item = String>, most: usize) -> String {
    let mut items = items.into_iter();
    let shown = items.by_ref().take(most).collect::<Vec<_>>().join(", ");
    if items.next().is_some() {
        shown + " and more"
    } else {
        shown
    }
}

#[cfg(test)]
fn derive_from(topic: Topic, files: &[(&str, &str)]) -> Derived {
    let content = |path: &str| {
        Ok(files
            .iter()
            .find(|(name, _)| *name == path)
            .unwrap()
            .1
            .to_owned())
    };
    topic.derive(&Tree {
        paths: files.iter().map(|(path, _)| (*path).into()).collect(),
        content: &content,
    })
}
