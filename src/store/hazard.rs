//! What must never be committed in a fact file: conflict markers and credentials.

use std::fmt::{self, Display};

use super::Snapshot;
use crate::error::Result;
use crate::fact::{self, Fact};
use crate::{conflict, limits, text};

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Hazard {
    pub path: String,
    pub line: usize,
    pub what: Danger,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Danger {
    ConflictMarkers,
    Credential(&'static str),
}

impl Display for Danger {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::ConflictMarkers => f.write_str("conflict markers"),
            Self::Credential(name) => write!(f, "what looks like a credential ({name})"),
        }
    }
}

/// The hazard in a file of the store.
pub fn find(path: &str, content: &str) -> Option<Hazard> {
    // A README may quote markers.
    if let Some(line) = conflict::first_line(content)
        && Fact::parse(content, "unnamed").is_err()
    {
        return Some(Hazard {
            path: path.into(),
            line,
            what: Danger::ConflictMarkers,
        });
    }
    let (name, at) = fact::find_credential(content)?;
    Some(Hazard {
        path: path.into(),
        line: text::line_at(content, at),
        what: Danger::Credential(name),
    })
}

/// The hazards in the fact files that `staged` changes.
pub fn in_change(staged: &Snapshot) -> Result<Vec<Hazard>> {
    let (repo, objects) = (staged.repo, staged.objects);
    let read =
        |blob| -> Result<String> { Ok(String::from_utf8_lossy(&objects.blob(blob)?).into_owned()) };
    let mut found = Vec::new();
    for change in staged.changed_since(repo.head)? {
        let Some(entry) = change.new.filter(|entry| entry.mode.is_file()) else {
            continue;
        };
        if objects.size(entry.oid)? > limits::MAP_FILE.bytes {
            continue;
        }
        let content = read(entry.oid)?;
        if let Some(hazard) = find(&change.path, &content) {
            found.push(hazard);
        } else if conflict::has_markers(&content) {
            // They are in a code fence, which makes them an example unless a merge put them there.
            let merged = repo
                .merged_versions(&change.path)?
                .into_iter()
                .map(read)
                .collect::<Result<Vec<_>>>()?;
            let merged: Vec<&str> = merged.iter().map(String::as_str).collect();
            if !merged.is_empty()
                && let Some(line) = conflict::first_new(&content, &merged)
            {
                found.push(Hazard {
                    path: change.path,
                    line,
                    what: Danger::ConflictMarkers,
                });
            }
        }
    }
    Ok(found)
}
