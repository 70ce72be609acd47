//! Three-way merges of facts, blocks and whole stores.
//!
//! `fact`, `lines`, `copies`, `block` and `store` are pure, and are told about ancestry. `integration` feeds
//! them from commits, for the `driver` during a merge and for `resolve` after one that has stopped.
//! `arrival` says what a finished merge brought.

mod appended;
pub mod arrival;
mod block;
mod conflict;
mod copies;
pub mod driver;
mod edit;
mod fact;
mod integration;
mod lineage;
mod lines;
#[cfg(test)]
mod properties;
pub mod resolve;
mod sides;
mod store;

pub use block::{merge_entries, merge_prose};
pub use conflict::{Markers, Merged};
pub use edit::edit_from;
pub use fact::{Later, merge_fact};
pub use sides::Sides;
pub use store::{Fate, Files, merge_store};
