//! Facts from the work tree, the index or a commit, the one way to change them, and all that we keep
//! under `.git/memory`.

pub mod cache;
pub mod disk;
pub mod duplicates;
pub mod hazard;
pub mod journal;
pub mod ledger;
mod records;
mod rivals;
mod snapshot;
mod state;
mod workspace;
pub mod writer;

pub use records::{Broken, FactFile, Record, Scope, Store, fact_folder, is_fact_name};
pub use snapshot::Snapshot;
pub use state::{State, replace_unlocked};
pub use workspace::Workspace;
