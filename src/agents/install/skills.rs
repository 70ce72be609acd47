//! The skills, and how to tell an installed one from one that a person wrote or changed. Pure.

use crate::{fact, text};

/// Each skill's folder and text. The prefix keeps them apart from a team's own `handoff` or `remember`.
pub const SKILLS: [(&str, &str); 4] = [
    ("memory-remember", include_str!("skills/remember.md")),
    ("memory-prepare", include_str!("skills/prepare.md")),
    ("memory-propose", include_str!("skills/propose.md")),
    ("memory-handoff", include_str!("skills/handoff.md")),
];

const SEAL: &str = "<!-- Installed by git-memory, which leaves this file alone once it is edited.";

/// The file for a skill: its text, and a last line with the digest of its words.
pub fn sealed(skill: &str) -> String {
    format!(
        "{}\n\n{SEAL} {} -->\n",
        text::clean(skill).trim(),
        fact::digest(&text::one_line(skill))
    )
}

/// Whether some release wrote `file`, and nobody has changed a word of it since.
pub fn is_untouched(file: &str) -> bool {
    let file = text::clean(file);
    file.split_once(SEAL)
        .is_some_and(|(skill, _)| text::one_line(&sealed(skill)) == text::one_line(&file))
}
