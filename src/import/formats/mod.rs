//! Readers for the notes that other tools keep. Pure: text in, one outcome for each record out.

mod adr;
mod lists;
mod mulch;
mod page;
mod personal;

use std::borrow::Cow;
use std::char::REPLACEMENT_CHARACTER;
use std::fmt::Display;

use crate::fact::{Kind, ParseError};
use crate::time::Timestamp;
use crate::{conflict, text};

/// A tool whose notes can be read.
#[derive(Clone, Copy, Debug, PartialEq, Eq, clap::ValueEnum)]
pub enum Format {
    /// pi's .pi/memory/memory.md
    Pi,
    /// Agent Project Context: .apc/memory.md and each agent's memory.md
    Apc,
    /// The Decided and Learned lines of handoffs
    Lpm,
    /// The records in .mulch/
    Mulch,
    /// Decision records of MADR and adr-tools
    Adr,
    /// Claude Code's auto-memory for this repository
    Claude,
}

impl Format {
    pub fn as_str(self) -> &'static str {
        match self {
            Self::Pi => "pi",
            Self::Apc => "apc",
            Self::Lpm => "lpm",
            Self::Mulch => "mulch",
            Self::Adr => "adr",
            Self::Claude => "claude",
        }
    }

    /// Whether a file in one of this tool's folders holds notes.
    pub fn reads(self, file_name: &str) -> bool {
        let name = file_name.to_lowercase();
        match self {
            Self::Pi | Self::Apc => name == "memory.md",
            Self::Mulch => name.ends_with(".jsonl"),
            Self::Lpm | Self::Adr | Self::Claude => name.ends_with(".md"),
        }
    }

    /// As [`Format::read`], where bytes that are not UTF-8 cost only the record that holds them.
    pub fn read_bytes(self, path: &str, bytes: &[u8]) -> Vec<Record> {
        let unreadable = |line| {
            Record::from(ParseError::new(
                line,
                "it is not UTF-8 text; save the file as UTF-8",
            ))
        };
        let source = match String::from_utf8_lossy(bytes) {
            Cow::Borrowed(source) => return self.read(path, source),
            // UTF-16 or no text at all, so no line of it is sound.
            Cow::Owned(_) if bytes.contains(&0) => return vec![unreadable(1)],
            Cow::Owned(source) => text::clean(&source).replace('\r', "\n"),
        };
        let lines = source.lines().zip(1..);
        let damaged: Vec<usize> = lines
            .filter(|(line, _)| line.contains(REPLACEMENT_CHARACTER))
            .map(|(_, number)| number)
            .collect();
        let checked = |record: Record| {
            let next = damaged
                .get(damaged.partition_point(|&line| line < record.line))
                .copied();
            let in_text = matches!(&record.content, Content::Note(note) if note.text.contains(REPLACEMENT_CHARACTER));
            if in_text || next == Some(record.line) {
                unreadable(next.unwrap_or(record.line))
            } else {
                record
            }
        };
        self.read(path, &source).into_iter().map(checked).collect()
    }

    /// The records of one file. `path` has forward slashes.
    pub fn read(self, path: &str, source: &str) -> Vec<Record> {
        // Markdown takes a no-break space for a letter, so one after a bullet or a colon would hide the structure.
        let source = text::clean(source)
            .replace('\r', "\n")
            .replace('\u{a0}', " ");
        let source = source
            .lines()
            .map(str::trim_end)
            .collect::<Vec<_>>()
            .join("\n");
        if let Some(line) = conflict::first_line(&source).filter(|_| self != Self::Mulch) {
            return vec![
                ParseError::new(
                    line,
                    "it holds conflict markers; keep one side and delete the markers",
                )
                .into(),
            ];
        }
        let place = Place::of(path);
        match self {
            Self::Pi => lists::pi(&place, &source),
            Self::Apc => lists::apc(&place, &source),
            Self::Lpm => personal::lpm(&place, &source),
            Self::Mulch => mulch::read(&place, &source),
            Self::Adr => vec![adr::read(&place, &source).unwrap_or_else(Record::from)],
            Self::Claude => {
                personal::claude(&place, &source).unwrap_or_else(|fault| vec![fault.into()])
            }
        }
    }
}

/// A file's path, in the parts that tools give a meaning.
struct Place<'a> {
    path: &'a str,
    /// The folders above the file, nearest first.
    folders: Vec<&'a str>,
    stem: &'a str,
}

impl<'a> Place<'a> {
    fn of(path: &'a str) -> Self {
        let mut parts = path.rsplit('/');
        let name = parts.next().unwrap_or(path);
        Self {
            path,
            stem: name.rsplit_once('.').map_or(name, |(stem, _)| stem),
            folders: parts.collect(),
        }
    }
}

/// One record of a source, and the line where it stands.
#[derive(Clone, Debug)]
pub struct Record {
    pub line: usize,
    pub content: Content,
}

#[derive(Clone, Debug)]
pub enum Content {
    Note(Box<Note>),
    /// It is well formed and no fact, for this reason.
    Skipped(String),
    Unreadable(String),
}

impl Record {
    fn note(line: usize, note: Note) -> Self {
        Self {
            line,
            content: Content::Note(Box::new(note)),
        }
    }

    fn skipped(line: usize, reason: impl Display) -> Self {
        Self {
            line,
            content: Content::Skipped(reason.to_string()),
        }
    }
}

impl From<ParseError> for Record {
    fn from(fault: ParseError) -> Self {
        Self {
            line: fault.line,
            content: Content::Unreadable(fault.cause),
        }
    }
}

/// How far a source stands behind a note.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Standing {
    Accepted,
    /// Personal, or seen by no person: it becomes a local proposal.
    Unreviewed,
    Rejected,
    /// It comes in only together with what replaced it.
    Superseded,
    /// Withdrawn, with nothing in its place.
    Retired,
}

/// A record that can become a fact.
#[derive(Clone, Debug)]
pub struct Note {
    pub kind: Kind,
    pub text: String,
    pub standing: Standing,
    /// What follows `format:` in the fact's source.
    pub origin: String,
    /// What other records call it. Where there is one, `origin` also names this record alone.
    pub name: Option<String>,
    /// Names of other records.
    pub supersedes: Vec<String>,
    pub superseded_by: Vec<String>,
    pub at: Option<Timestamp>,
    /// The commit that the record gives as its evidence.
    pub commit: Option<String>,
    /// The code that it is about.
    pub files: Vec<String>,
    pub tags: Vec<String>,
    pub pinned: bool,
    pub agent: Option<String>,
}

impl Note {
    fn new(kind: Kind, text: &str, standing: Standing, origin: &str) -> Self {
        Self {
            kind,
            text: text.trim().into(),
            standing,
            origin: origin.into(),
            name: None,
            supersedes: Vec::new(),
            superseded_by: Vec::new(),
            at: None,
            commit: None,
            files: Vec::new(),
            tags: Vec::new(),
            pinned: false,
            agent: None,
        }
    }
}

/// Reads a record's date. An empty one is none.
fn date(line: usize, value: &str) -> Result<Option<Timestamp>, ParseError> {
    let value = value.trim();
    (!value.is_empty())
        .then(|| value.parse().map_err(|cause| ParseError::new(line, cause)))
        .transpose()
}

#[cfg(test)]
mod tests;
