//! The generated block, and `map`.

mod files;
mod output;
mod versions;
