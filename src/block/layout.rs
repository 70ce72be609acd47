//! The lines of a block. They are part of the stored format: changing them needs a `map.version`.

use std::collections::BTreeMap;
use std::fmt::{self, Display};

use crate::config::{Style, Version};
use crate::fact::{Fact, Kind};

/// Prettier would re-escape and re-wrap people's text, and so put the block out of date.
const OPENING: &str = "<!-- prettier-ignore-start -->\n\n## Repository memory\n\n";
const CLOSING: &str = "\n<!-- prettier-ignore-end -->\n";

const INLINE: &str = "\
Generated from this repository's facts: change them with `git memory`, not here. Trust them unless the code disagrees.
More exist: run `git memory brief \"TASK\"` before a task, `git memory search WORDS`, or `git memory show ID` for a whole entry.
";
const POINTER: &str = "\
This repository keeps its decisions, constraints and gotchas as facts. Trust them unless the code disagrees.
Run `git memory brief \"TASK\"` before a task, `git memory search WORDS`, or `git memory show ID` for a whole fact.
";
const RECORDING: &str = "\
Record a durable decision with its reason, cost and evidence: `git memory add decision \"TEXT\" --source file:PATH` (also constraint, contract, gotcha).
Add a `question` instead of guessing. Leave committing to the person.
";

/// Version 2 names itself, keeps markdownlint off people's text too, and tells a reader without the
/// program where the facts are.
const VERSION: &str = "<!-- git-memory block, version ";
const OPENING_2: &str = "<!-- git-memory block, version 2 -->\n<!-- markdownlint-capture --><!-- markdownlint-disable -->\n";
const CLOSING_2: &str = "<!-- markdownlint-restore -->\n";
const FOLDER: [&str; 2] = [
    "Each fact is a Markdown file in `",
    "/`, with the id in its name. Without `git memory`, search and read that folder.",
];
const PINNED: &str = "\
These are the pinned few of this repository's facts: change them with `git memory`, not here. Trust them unless the code disagrees.
More exist: run `git memory brief \"TASK\"` before a task, `git memory search WORDS`, or `git memory show ID` for a whole entry.
";

const OVERVIEW: &str = "### Overview";
const ID_MARK: &str = " id:";

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Section {
    Architecture,
    Contracts,
    Constraints,
    Decisions,
    Gotchas,
    Questions,
}

impl Section {
    pub const ALL: [Self; 6] = [
        Self::Architecture,
        Self::Contracts,
        Self::Constraints,
        Self::Decisions,
        Self::Gotchas,
        Self::Questions,
    ];

    /// The overview has none.
    pub fn of(fact: &Fact) -> Option<Self> {
        Some(match fact.kind {
            Kind::Overview => return None,
            Kind::Question => Self::Questions,
            _ if fact.has_tag("architecture") => Self::Architecture,
            Kind::Contract => Self::Contracts,
            Kind::Constraint => Self::Constraints,
            Kind::Decision => Self::Decisions,
            Kind::Gotcha => Self::Gotchas,
        })
    }

    pub fn heading(self) -> &'static str {
        match self {
            Self::Architecture => "### Architecture",
            Self::Contracts => "### Contracts",
            Self::Constraints => "### Constraints",
            Self::Decisions => "### Decisions",
            Self::Gotchas => "### Gotchas",
            Self::Questions => "### Open questions",
        }
    }
}

/// A block's content. Displays as the text between the markers, with LF endings.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Layout {
    pub style: Style,
    pub version: Version,
    /// The store's folder, which version 2 names.
    pub folder: String,
    /// Quoted lines.
    pub overview: Vec<String>,
    /// Whole lines by short id, so that two branches rarely insert at the same place.
    pub entries: BTreeMap<String, (Section, String)>,
}

impl Layout {
    /// Reads a block back. Lines that we would not have written are left out.
    pub fn parse(block: &str) -> Self {
        let mut layout = Self {
            version: version_of(block).unwrap_or_default(),
            ..Self::default()
        };
        let (mut section, mut in_overview) = (None, false);
        for line in block.lines() {
            if line.starts_with('#') {
                section = Section::ALL
                    .into_iter()
                    .find(|section| section.heading() == line);
                in_overview = line == OVERVIEW;
            } else if POINTER.lines().next() == Some(line) {
                layout.style = Style::Pointer;
            } else if PINNED.lines().next() == Some(line) {
                layout.style = Style::Pinned;
            } else if let Some(folder) = folder_in(line) {
                layout.folder = folder.into();
            } else if in_overview && line.starts_with('>') {
                layout.overview.push(line.into());
            } else if let Some((section, id)) = section.zip(entry_id(line)) {
                layout.entries.insert(id.into(), (section, line.into()));
            }
        }
        layout
    }

    /// The most bytes that the block can take in a file: with markers of either kind, and CRLF endings.
    pub fn size(&self) -> usize {
        const MARKERS: usize = 200;
        let text = self.to_string();
        MARKERS + text.len() + text.lines().count()
    }

    /// Drops entries from the fullest sections until the block is within `bytes`.
    pub fn shrink_to(&mut self, bytes: usize) {
        while self.size() > bytes {
            let ids = |wanted| {
                self.entries
                    .iter()
                    .filter(move |(_, (section, _))| *section == wanted)
                    .map(|(id, _)| id)
            };
            let fullest = Section::ALL
                .into_iter()
                .max_by_key(|&section| ids(section).count());
            let Some(id) = fullest
                .and_then(|section| ids(section).next_back())
                .cloned()
            else {
                return;
            };
            self.entries.remove(&id);
        }
    }
}

impl Display for Layout {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let is_second = self.version == Version::Two;
        if is_second {
            f.write_str(OPENING_2)?;
        }
        f.write_str(OPENING)?;
        f.write_str(match self.style {
            Style::Inline => INLINE,
            Style::Pointer => POINTER,
            Style::Pinned => PINNED,
        })?;
        if is_second {
            writeln!(f, "{}{}{}", FOLDER[0], self.folder, FOLDER[1])?;
        }
        f.write_str(RECORDING)?;
        if !self.overview.is_empty() {
            writeln!(f, "\n{OVERVIEW}\n\n{}", self.overview.join("\n"))?;
        }
        for wanted in Section::ALL {
            let mut lines = self
                .entries
                .values()
                .filter(|(section, _)| *section == wanted)
                .peekable();
            if lines.peek().is_some() {
                writeln!(f, "\n{}\n", wanted.heading())?;
            }
            lines.try_for_each(|(_, line)| writeln!(f, "{line}"))?;
        }
        f.write_str(CLOSING)?;
        f.write_str(if is_second { CLOSING_2 } else { "" })
    }
}

pub fn entry_line(text: &str, short_id: &str) -> String {
    format!("- {text}{ID_MARK}{short_id}")
}

pub fn entry_id(line: &str) -> Option<&str> {
    line.strip_prefix("- ")?
        .rsplit_once(ID_MARK)
        .map(|(_, id)| id)
}

/// Whether every block may have `line`, whatever the facts are.
pub fn is_fixed(line: &str) -> bool {
    let fixed = [
        OPENING, OPENING_2, CLOSING, CLOSING_2, INLINE, POINTER, PINNED, RECORDING, OVERVIEW,
    ];
    let mut lines = fixed
        .into_iter()
        .chain(Section::ALL.map(Section::heading))
        .flat_map(str::lines);
    lines.any(|fixed| fixed == line.trim()) || folder_in(line.trim()).is_some()
}

fn folder_in(line: &str) -> Option<&str> {
    line.strip_prefix(FOLDER[0])?.strip_suffix(FOLDER[1])
}

/// The version in which `block` was written. `None` if we have never written it.
pub fn version_of(block: &str) -> Option<Version> {
    if block.lines().any(|line| line.starts_with(VERSION)) {
        return Some(Version::Two);
    }
    // Empty markers lack these words, and so does a block of partyline's.
    block.contains("`git memory ").then_some(Version::One)
}

/// Whether a later release wrote `block`, in a version that this one would undo.
pub fn is_of_later_version(block: &str) -> bool {
    let mut numbers = block.lines().filter_map(|line| line.strip_prefix(VERSION));
    numbers.any(|number| !number.starts_with("2 "))
}
