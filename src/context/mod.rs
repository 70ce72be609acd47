//! Contexts: named sets of repositories that see each other's attached facts.

mod copy;
mod manage;
mod member;
mod read;

pub use copy::LastCopy;
pub use manage::{Context, Listed, add, fetch, list, remove, store};
pub use member::{Clones, Location, Member, members};
