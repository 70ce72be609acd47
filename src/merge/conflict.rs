//! Writes conflicts the way git does.

use super::Sides;
use crate::conflict::Marker;

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Merged {
    pub text: String,
    pub clean: bool,
}

#[derive(Clone, Debug)]
pub struct Markers {
    pub size: usize,
    pub labels: Sides<String>,
    /// The `diff3` and `zdiff3` styles show the base too.
    pub with_base: bool,
}

impl Default for Markers {
    fn default() -> Self {
        Self {
            size: 7,
            labels: Sides {
                base: "base",
                ours: "ours",
                theirs: "theirs",
            }
            .map(String::from),
            with_base: false,
        }
    }
}

/// A stretch of a merged file, with LF endings.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Chunk {
    Agreed(String),
    Conflict(Sides<String>),
}

impl Chunk {
    pub fn agreed(&self) -> Option<&str> {
        if let Self::Agreed(text) = self {
            Some(text)
        } else {
            None
        }
    }

    pub fn swapped(self) -> Self {
        match self {
            Self::Conflict(sides) => Self::Conflict(sides.swapped()),
            agreed => agreed,
        }
    }
}

impl Markers {
    pub fn write(&self, chunks: impl IntoIterator<Item = Chunk>) -> Merged {
        let mut merged = Merged {
            text: String::new(),
            clean: true,
        };
        for chunk in chunks {
            match chunk {
                Chunk::Agreed(text) => merged.text.push_str(&text),
                Chunk::Conflict(sides) => {
                    let Sides { base, ours, theirs } = sides.map(|side| {
                        if side.is_empty() || side.ends_with('\n') {
                            side
                        } else {
                            side + "\n"
                        }
                    });
                    let line = |mark: &str, label: &str| {
                        format!("{} {label}", mark.repeat(self.size))
                            .trim_end()
                            .to_owned()
                            + "\n"
                    };
                    let base = if self.with_base {
                        line("|", &self.labels.base) + &base
                    } else {
                        String::new()
                    };
                    merged.text.extend([
                        line("<", &self.labels.ours),
                        ours,
                        base,
                        line("=", ""),
                        theirs,
                        line(">", &self.labels.theirs),
                    ]);
                    merged.clean = false;
                }
            }
        }
        merged
    }
}

/// A base that is itself a merge can hold conflicts. This gives it, in place of each, one line that no side
/// has: so the sides must agree there, and the rest still serves as a base. In front matter it is a comment.
pub fn without_conflicts(base: &str) -> String {
    let (mut settled, mut depth) = (String::new(), 0);
    for line in base.split_inclusive('\n') {
        match (Marker::of(line), depth) {
            (Some(Marker::Open), 0) => {
                settled.push_str("# \u{e000}\n");
                depth = 1;
            }
            (_, 0) => settled.push_str(line),
            (Some(Marker::Open), _) => depth += 1,
            (Some(Marker::Close), _) => depth -= 1,
            _ => {}
        }
    }
    settled
}
