//! The only code that runs git or git2.
//!
//! git2 reads objects; the git program does refs, index, config and history walks. That split works
//! with reftable, SHA-256 and split or sparse indexes, which libgit2 alone can't open.

mod command;
mod config;
pub mod export;
mod history;
mod index;
mod objects;
mod oid;
mod operation;
pub mod recent;
pub mod remote;
mod repo;
mod setup;
mod text_merge;

pub use command::Git;
pub use config::Config;
pub use history::{Logged, Mainline};
pub use objects::{Change, Commit, Entry, Missing, Mode, Objects};
pub use oid::Oid;
pub use operation::Incoming;
pub use repo::Repo;
pub use text_merge::merge_file;
