//! Facts from the work tree, the index or a commit, the one way to change them, and all that we keep
//! under `.git/memory`.

pub mod bookkeeping;
pub mod cache;
pub mod disk;
pub mod duplicates;
mod file;
mod folder;
pub mod hazard;
pub mod journal;
pub mod ledger;
mod records;
pub mod removals;
mod rivals;
mod snapshot;
mod state;
pub mod verifications;
mod workspace;
pub mod writer;

pub use file::{Broken, FactFile, Scope, fact_folder, is_fact_name};
pub use records::{Record, Store, id_in};
pub use rivals::Contest;
pub use snapshot::{Snapshot, is_stored};
pub use state::{State, replace_unlocked};
pub use workspace::Workspace;
