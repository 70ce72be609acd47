//! `drift`.

mod failures;
mod history;
mod output;
mod renames;
mod scene;
