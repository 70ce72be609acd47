//! Three-way merges of facts, blocks and whole stores.
//!
//! `fact`, `lines`, `block` and `store` are pure, and are told about ancestry. `integration` feeds
//! them from commits, for the `driver` during a merge and for `resolve` after one that has stopped.
//! `arrival` says what a finished merge brought.

pub mod arrival;
mod block;
mod conflict;
pub mod driver;
mod fact;
mod integration;
mod lines;
#[cfg(test)]
mod properties;
pub mod resolve;
mod sides;
mod store;

pub use block::{merge_entries, merge_prose};
pub use conflict::{Markers, Merged};
pub use fact::{Later, merge_fact};
pub use sides::Sides;
pub use store::{Fate, Files, merge_store};
