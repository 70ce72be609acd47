//! Contexts: named sets of repositories that see each other's attached facts.

mod copy;
mod member;
mod read;

pub use copy::LastCopy;
pub use member::{Clones, Location, Member, members};
pub use read::{fetch, read};
