//! The properties that the fuzzers check. git-memory is a binary, so its pure modules are included by path.

#![allow(
    dead_code,
    unused_imports,
    reason = "the fuzzers call only part of each module"
)]

#[path = "../../src/error.rs"]
mod error;
#[path = "../../src/fact/mod.rs"]
mod fact;
#[path = "../../src/map/mod.rs"]
mod map;
#[path = "../../src/merge/mod.rs"]
mod merge;
#[path = "../../src/text.rs"]
mod text;
#[path = "../../src/time.rs"]
mod time;
#[path = "../../src/harvest/trailers.rs"]
mod trailers;
#[path = "../../src/yaml.rs"]
mod yaml;

mod properties;

pub use properties::{block, driver, front_matter, trailers};

/// `trailers` takes this from its parent, whose other child needs git.
const REVERT_PHRASE: &str = "This reverts commit ";
