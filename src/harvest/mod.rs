//! Facts that commit messages declare.

mod reverts;
mod trailers;

pub use reverts::{REVERT_PHRASE, reverted};
pub use trailers::{Declaration, Trailer, trailers, without_comments};

/// The folder of the store that holds one empty file for each declaration ever written.
pub const LEDGER: &str = ".harvested";

/// The name, in the store, of the file that says that this fact has been written once.
pub fn ledger_name(identity: &str) -> String {
    format!("{LEDGER}/{identity}")
}
