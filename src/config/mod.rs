//! Settings: the team's, which are committed, and one person's, which never are.

mod personal;
mod team;

pub use personal::{Personal, author, known_author, reading_agent};
pub use team::{BlockSettings, DEFAULT_DIR, DEFAULT_MAP_FILES, FILE, Settings, Style, Version};
