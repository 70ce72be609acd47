//! Decision records, as MADR and adr-tools write them: one in each numbered file.

use super::page::Page;
use super::record::{Note, Place, Record, Standing, date};
use crate::fact::{Kind, ParseError};
use crate::markdown;

/// The context is left out: it describes the code before the decision, which drift would find gone.
pub fn read(place: &Place, source: &str) -> Result<Record, ParseError> {
    let Some(name) =
        name_of(place.stem).filter(|_| !place.stem.to_lowercase().ends_with("template"))
    else {
        return Ok(Record::skipped(
            1,
            "it is not named like a decision record, NNNN-title.md",
        ));
    };
    let page = Page::parse(source)?;
    let section = |names: &[&str]| {
        page.sections
            .iter()
            .find(|section| names.iter().any(|name| section.is(name)))
    };
    let decision = section(&["Decision Outcome", "Decision", "Decisions", "The Decision"]);
    let decision = decision.filter(|decision| !source[decision.body.clone()].trim().is_empty());
    let decision = decision.ok_or_else(|| {
        ParseError::new(
            1,
            "it has no text below `## Decision` or `## Decision Outcome`",
        )
    })?;
    let title = page
        .sections
        .first()
        .filter(|first| first.level < decision.level)
        .map(|first| first.title.as_str());
    let title = title
        .or(page.field("title").map(|field| field.value.as_str()))
        .unwrap_or(place.stem);

    let mut text = format!(
        "{}: {}",
        unnumbered(title).trim_end_matches('.'),
        source[decision.body.clone()].trim()
    );
    let consequences =
        section(&["Consequences"]).filter(|found| !decision.body.contains(&found.start));
    if let Some(more) = consequences
        .map(|found| source[found.body.clone()].trim())
        .filter(|more| !more.is_empty())
    {
        text.push_str(&format!("\n\nConsequences:\n\n{more}"));
    }

    // A field stands in the front matter, below the title as `Name: value`, or in a section of its own.
    let header = page
        .sections
        .iter()
        .find(|section| section.level >= decision.level)
        .map_or(page.body, |first| first.start);
    let field = |name: &str| {
        let in_header = || {
            let lines = source[..header]
                .lines()
                .zip(1..)
                .filter_map(|(line, number)| Some((number, markdown::labelled(line)?)));
            lines
                .into_iter()
                .find(|(_, (label, _))| label.eq_ignore_ascii_case(name))
                .map(|(line, (_, value))| (line, value))
        };
        let in_section = || {
            section(&[name])
                .map(|found| (page.line(found.body.clone()), &source[found.body.clone()]))
        };
        page.field(name)
            .map(|field| (field.line, field.value.as_str()))
            .or_else(in_header)
            .or_else(in_section)
    };
    let status = field("Status")
        .map_or("", |(_, status)| status)
        .to_lowercase()
        .replace("superced", "supersed");
    let note = Note {
        name: Some(name),
        supersedes: references(&status, "supersedes"),
        superseded_by: references(&status, "superseded by"),
        at: field("Date")
            .map(|(line, value)| date(line, value))
            .transpose()?
            .flatten(),
        ..Note::new(Kind::Decision, &text, standing(&status), place.path)
    };
    Ok(Record::note(page.line(decision.body.clone()), note))
}

fn standing(status: &str) -> Standing {
    match status
        .split(|c: char| !c.is_alphabetic())
        .find(|word| !word.is_empty())
        .unwrap_or("accepted")
    {
        _ if status.contains("superseded") => Standing::Superseded,
        "accepted" | "approved" | "adopted" | "decided" | "implemented" | "amended" | "amends"
        | "supersedes" => Standing::Accepted,
        "rejected" | "declined" => Standing::Rejected,
        "deprecated" | "obsolete" | "withdrawn" => Standing::Retired,
        _ => Standing::Unreviewed,
    }
}

/// The number that a file's name or a reference opens with, after an optional `ADR-`.
fn name_of(words: &str) -> Option<String> {
    let words = words.to_lowercase();
    let words = words
        .trim_start_matches("adr")
        .trim_start_matches(['-', '_', ' ', '#']);
    words
        .split(|c: char| !c.is_ascii_digit())
        .next()?
        .parse::<u64>()
        .ok()
        .map(|number| number.to_string())
}

/// The records that the lines of a status name after `relation`: by their links, else by their numbers.
fn references(status: &str, relation: &str) -> Vec<String> {
    let in_line = |rest: &str| -> Vec<String> {
        let files = rest
            .split("](")
            .skip(1)
            .filter_map(|link| link.split(')').next()?.rsplit('/').next());
        let linked: Vec<String> = files.filter_map(name_of).collect();
        let numbered = rest.split([',', '&']).flat_map(|part| part.split(" and "));
        if linked.is_empty() {
            numbered
                .filter_map(|part| name_of(part.trim_start_matches([' ', ':', '[', '*'])))
                .collect()
        } else {
            linked
        }
    };
    let rests = status.lines().flat_map(|line| line.split(relation).skip(1));
    // One line can hold both directions.
    rests
        .flat_map(|rest| {
            in_line(
                [", supersede", "; supersede"]
                    .iter()
                    .find_map(|next| rest.split_once(next))
                    .map_or(rest, |(own, _)| own),
            )
        })
        .collect()
}

/// A title without `5.` or `ADR-0005:`.
fn unnumbered(title: &str) -> &str {
    let is_label = |label: &str| {
        name_of(label).is_some()
            && label.ends_with(|c: char| c.is_ascii_digit())
            && label.len() < 10
    };
    let split = [". ", ": ", " - "]
        .into_iter()
        .filter_map(|mark| title.split_once(mark))
        .find(|(label, _)| is_label(label));
    split.map_or(title, |(_, rest)| rest)
}
