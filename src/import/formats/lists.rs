//! pi and APC: one Markdown file, with a note in each list item.

use super::page::{Block, Page};
use super::record::{Note, Place, Record, Standing};
use crate::fact::Kind;

/// Applies `read` to each block of a file.
fn each_block(source: &str, read: impl Fn(&Block) -> Record) -> Vec<Record> {
    match Page::parse(source) {
        Ok(page) => page.blocks().iter().map(read).collect(),
        Err(fault) => vec![fault.into()],
    }
}

/// `- [category] text` below `## Pinned`, which a person asked for, or `## Learned`, which a model extracted.
pub fn pi(place: &Place, source: &str) -> Vec<Record> {
    each_block(source, |block| {
        let tagged = block
            .text
            .strip_prefix('[')
            .and_then(|rest| rest.split_once(']'));
        // `[text](url)` is a link.
        let tagged = tagged
            .filter(|(category, rest)| !category.trim().contains(' ') && !rest.starts_with('('));
        if !block.is_item && tagged.is_none() {
            return Record::skipped(block.line, "it is prose, not an entry");
        }
        let (category, text) = tagged.unwrap_or(("", &block.text));
        let category = category.trim().to_lowercase();
        let kind = match category.as_str() {
            "done" => return Record::skipped(block.line, "it reports finished work"),
            "decision" => Kind::Decision,
            "pattern" => Kind::Contract,
            "preference" => Kind::Constraint,
            _ => Kind::Gotcha,
        };
        let pinned = block.is_under(&["pinned"]);
        let standing = if pinned && category != "preference" {
            Standing::Accepted
        } else {
            Standing::Unreviewed
        };
        Record::note(
            block.line,
            Note {
                pinned,
                ..Note::new(kind, text.trim_start_matches(':'), standing, place.path)
            },
        )
    })
}

/// Free Markdown, where the heading gives the kind. A file in `agents/<slug>/` is that agent's.
pub fn apc(place: &Place, source: &str) -> Vec<Record> {
    let agent = match place.folders[..] {
        [slug, "agents", ..] => Some(slug.to_owned()),
        _ => None,
    };
    each_block(source, |block| {
        if block.is_under(&["identity"]) {
            return Record::skipped(block.line, "it describes the agent, not the project");
        }
        listed(block, Standing::Accepted, place.path, agent.clone())
    })
}

/// A block of free Markdown.
pub fn listed(block: &Block, standing: Standing, origin: &str, agent: Option<String>) -> Record {
    const KINDS: [(&[&str], Kind); 4] = [
        (&["open", "question"], Kind::Question),
        (&["decision"], Kind::Decision),
        (
            &["constraint", "rule", "convention", "preference"],
            Kind::Constraint,
        ),
        (&["gotcha", "lesson", "pitfall"], Kind::Gotcha),
    ];
    if block.text.is_empty() {
        return Record::skipped(block.line, "it is empty");
    }
    if !block.is_item && block.text.ends_with(':') {
        return Record::skipped(block.line, "it only introduces what follows");
    }
    let kind = KINDS
        .iter()
        .find(|(stems, _)| block.is_under(stems))
        .map_or(Kind::Contract, |(_, kind)| *kind);
    Record::note(
        block.line,
        Note {
            agent,
            ..Note::new(kind, &block.text, standing, origin)
        },
    )
}
