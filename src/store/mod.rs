//! Facts from the work tree, the index or a commit; the lock, atomic writes and caches.

pub mod cache;
pub mod disk;
mod records;
mod rivals;
mod snapshot;
mod workspace;

pub use records::{Broken, FactFile, Record, Scope, Store, fact_folder, is_fact_name};
pub use snapshot::Snapshot;
pub use workspace::Workspace;
