//! `brief`: the few facts that bear on a task, some files or a diff.

mod line;
mod select;

pub use line::line;
pub use select::{about_files, most_important};
