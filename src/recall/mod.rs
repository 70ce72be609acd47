//! Finding the facts that bear on some words or files.

pub mod about;
pub mod brief;
pub mod filter;
mod line;
mod rank;
pub mod search;
pub mod select;

pub use line::line;
pub use rank::words;
