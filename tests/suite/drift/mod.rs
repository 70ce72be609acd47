//! `drift`.

mod budget;
mod failures;
mod history;
mod output;
mod patterns;
mod renames;
mod scene;
