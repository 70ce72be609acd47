//! mulch: one JSON record a line, in a file for each domain.

use serde::Deserialize;

use super::{Note, Place, Record, Standing, date};
use crate::fact::{Kind, ParseError};

/// The fields of all record types, custom ones included as far as they use the same names.
#[derive(Deserialize)]
struct Line {
    r#type: String,
    id: Option<String>,
    recorded_at: Option<String>,
    status: Option<String>,
    name: Option<String>,
    title: Option<String>,
    content: Option<String>,
    description: Option<String>,
    rationale: Option<String>,
    resolution: Option<String>,
    tags: Option<Vec<String>>,
    files: Option<Vec<String>>,
    dir_anchors: Option<Vec<String>>,
    supersedes: Option<Vec<String>>,
    evidence: Option<Evidence>,
}

#[derive(Default, Deserialize)]
struct Evidence {
    commit: Option<String>,
    file: Option<String>,
}

pub fn read(place: &Place, source: &str) -> Vec<Record> {
    // Archives open with a comment.
    let lines = source
        .lines()
        .map(str::trim)
        .zip(1..)
        .filter(|(json, _)| !json.is_empty() && !json.starts_with('#'));
    lines
        .map(|(json, line)| {
            note(place, line, json).map_or_else(Record::from, |note| Record::note(line, note))
        })
        .collect()
}

fn note(place: &Place, line: usize, json: &str) -> Result<Note, ParseError> {
    let record: Line = serde_json::from_str(json).map_err(|cause| {
        let cause = cause.to_string();
        let cause = cause
            .rsplit_once(" at line ")
            .map_or(cause.as_str(), |(cause, _)| cause);
        ParseError::new(
            line,
            format!("it is not a JSON record on one line ({cause})"),
        )
    })?;
    let given = |field: &Option<String>| {
        Some(field.as_deref()?.trim().to_owned()).filter(|text| !text.is_empty())
    };
    let fix = given(&record.resolution).map(|resolution| format!("Resolution: {resolution}"));
    let paragraphs = [
        given(&record.content),
        given(&record.description),
        given(&record.rationale),
        fix,
    ];
    let body = paragraphs
        .into_iter()
        .flatten()
        .collect::<Vec<_>>()
        .join("\n\n");
    if body.is_empty() {
        return Err(ParseError::new(
            line,
            "it has no `content`, `description`, `rationale` or `resolution`",
        ));
    }
    let text = match given(&record.title).or(given(&record.name)) {
        Some(title) => format!("{}: {body}", title.trim_end_matches(['.', ':'])),
        None => body,
    };
    let kind = match record.r#type.trim().to_lowercase().as_str() {
        "convention" => Kind::Constraint,
        "decision" => Kind::Decision,
        "failure" => Kind::Gotcha,
        _ if record.rationale.is_some() => Kind::Decision,
        _ if record.resolution.is_some() => Kind::Gotcha,
        _ => Kind::Contract,
    };
    let standing = match given(&record.status)
        .unwrap_or_default()
        .to_lowercase()
        .as_str()
    {
        _ if place.folders.first() == Some(&"archive") => Standing::Retired,
        "deprecated" | "archived" => Standing::Retired,
        "" | "active" => Standing::Accepted,
        _ => Standing::Unreviewed,
    };
    let (name, evidence) = (given(&record.id), record.evidence.unwrap_or_default());
    let origin = name
        .as_ref()
        .map_or(place.stem.into(), |id| format!("{}/{id}", place.stem));
    let note = Note::new(kind, &text, standing, &origin);
    Ok(Note {
        name,
        supersedes: record.supersedes.unwrap_or_default(),
        at: date(line, &record.recorded_at.unwrap_or_default())?,
        commit: given(&evidence.commit),
        files: [record.files, record.dir_anchors]
            .into_iter()
            .flatten()
            .flatten()
            .chain(evidence.file)
            .collect(),
        tags: [place.stem.to_owned()]
            .into_iter()
            .chain(record.tags.into_iter().flatten())
            .collect(),
        ..note
    })
}
