//! The generated block that carries facts to agents. Pure: text in, text out.

mod layout;
mod line;
mod markers;
mod render;
mod targets;

pub use layout::{Layout, unexplained_lines};
pub use line::inert;
pub use markers::{MarkerError, locate, splice};
pub use render::{Options, Rendered, Style, render};
pub use targets::{DEFAULT_FILES, Node, Target, targets, within_tree};
