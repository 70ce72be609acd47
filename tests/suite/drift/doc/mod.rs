//! `drift --doc`.

mod output;
mod references;
