//! `review`, `accept` and `reject`: a person's word on proposals and on facts that drifted.

mod queue;
mod rename;
mod sitting;
mod verdict;

pub use queue::{Group, Waiting, grouped, queue};
pub use sitting::{Decision, Sitting};
pub use verdict::{Bulk, accept, has_origin, reject};
