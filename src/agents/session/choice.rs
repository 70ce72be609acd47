//! Which of the ranked facts are worth an agent's attention unasked. Pure.

use std::collections::BTreeSet;

use crate::recall::relevance::Ranked;
use crate::store::Record;

/// The least score. A turn has one prompt and many files, so a file must clear a little more.
const PROMPT_FLOOR: f32 = 0.0;
const FILE_FLOOR: f32 = 0.25;
/// The floor rises by this for each fact given since the last prompt, so a long turn grows quieter.
const RISE: f32 = 0.02;
/// A weaker match with a prompt is a common word or two, as in "run it again".
pub const PROMPT_MATCH: f32 = 2.3;
/// A file with no more facts than this brings them all, whatever the task.
const FEW: usize = 3;

/// What a session has had so far.
pub struct Told<'a> {
    /// The short ids of the facts in its block.
    pub in_block: &'a BTreeSet<String>,
    /// How many facts it was given since its last prompt.
    pub this_turn: usize,
    pub has_task: bool,
}

impl Told<'_> {
    pub fn for_prompt<'a>(&self, ranked: &[Ranked<'a>]) -> Vec<&'a Record> {
        let mut chosen = Vec::new();
        for one in ranked {
            // The block has only the start of a fact, among dozens, so the best is worth repeating.
            let is_repeat = !chosen.is_empty() && self.is_in_block(one);
            if one.task >= PROMPT_MATCH && one.score >= PROMPT_FLOOR && !is_repeat {
                chosen.push(one.record);
            }
        }
        chosen
    }

    pub fn for_files<'a>(&self, ranked: &[Ranked<'a>]) -> Vec<&'a Record> {
        let tied = ranked.iter().filter(|one| one.tie.is_some()).count();
        let floor = FILE_FLOOR + RISE * self.this_turn as f32;
        let takes_all_tied = !self.has_task || tied <= FEW;
        let mut chosen = Vec::new();
        for one in ranked {
            let is_due = match one.tie {
                Some(_) if takes_all_tied => true,
                None if !one.is_near_code => false,
                _ => one.score >= floor && !self.is_in_block(one),
            };
            if is_due {
                chosen.push(one.record);
            }
        }
        chosen
    }

    fn is_in_block(&self, one: &Ranked) -> bool {
        self.in_block.contains(one.record.fact.id.short())
    }
}
