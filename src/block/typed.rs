//! Tells the lines that a person typed into a block from those that we generated. Pure.
//!
//! The block is about to be replaced, so typed lines are printed: they exist nowhere else. A line
//! is generated if it is in every block, or if some version of a fact gives it.

use rustc_hash::FxHashSet;

use super::layout::{self, Layout};
use super::line::inert;
use super::render::lines_of;
use crate::conflict;
use crate::fact::{Fact, Kind};

/// The lines of a block that nothing explains so far.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Typed(Vec<String>);

impl Typed {
    /// What the block `old` would lose to the block `new`.
    pub fn between(old: &str, new: &str) -> Self {
        let kept: FxHashSet<&str> = new.lines().map(str::trim).collect();
        let is_lost = |line: &&str| {
            !kept.contains(line.trim()) && !layout::is_fixed(line) && !conflict::is_marker(line)
        };
        Self(old.lines().filter(is_lost).map(String::from).collect())
    }

    /// Takes out the lines that one of `facts` gives.
    pub fn explain<'a>(&mut self, facts: impl IntoIterator<Item = &'a Fact>) {
        if self.0.is_empty() {
            return;
        }
        let ids: FxHashSet<&str> = self
            .0
            .iter()
            .filter_map(|line| layout::entry_id(line.trim()))
            .collect();
        let mut generated = FxHashSet::default();
        let mut quoted = Vec::new();
        for fact in facts {
            let is_named = match fact.id.hex() {
                Some(_) => ids.contains(fact.id.short()),
                None => ids.contains(&*inert(fact.id.short())),
            };
            // The lines of an overview don't end in its id.
            if fact.kind == Kind::Overview {
                quoted.extend(lines_of(fact));
            } else if is_named {
                generated.extend(lines_of(fact));
            }
        }
        // Where an overview is cut depends on the room that it had.
        let is_quoted = |line: &str| match line.trim_end_matches('`').strip_suffix('…') {
            Some(start) => quoted.iter().any(|whole| whole.starts_with(start)),
            None => quoted.iter().any(|whole| whole == line),
        };
        self.0
            .retain(|line| !generated.contains(line.trim()) && !is_quoted(line.trim()));
    }

    /// Takes out the lines of `block` that are shaped like ours, for when its facts can't be known.
    pub fn explain_by_shape(&mut self, block: &str) {
        let shaped = Layout::parse(block).to_string();
        let shaped: FxHashSet<&str> = shaped.lines().map(str::trim).collect();
        self.0.retain(|line| !shaped.contains(line.trim()));
    }

    /// Adds the lines of another copy of the block.
    pub fn join(&mut self, other: Self) {
        for line in other.0 {
            if !self.0.contains(&line) {
                self.0.push(line);
            }
        }
    }

    pub fn lines(&self) -> &[String] {
        &self.0
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::block::render;
    use crate::config::{Settings, Version};
    use crate::fact::samples::fact;

    #[test]
    fn only_what_no_version_gives_was_typed() {
        let facts = [
            fact(1, Kind::Gotcha, &"Long. ".repeat(99)),
            fact(2, Kind::Overview, &"A `word` more. ".repeat(999)),
        ];
        let block = render(&facts.each_ref(), &Settings::default(), Version::Two)
            .layout
            .to_string();
        let mut typed = Typed::between(&format!("{block}- Changed. id:00000001\nA note\n"), "");
        typed.explain(&facts);
        assert_eq!(typed.lines(), ["- Changed. id:00000001", "A note"]);
    }
}
