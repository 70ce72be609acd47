//! git-memory keeps a repository's decisions, constraints and gotchas beside its code.
//!
//! The command line and the files are the interface. `docs/architecture.md` describes the layers.

mod agent;
mod cli;
mod config;
mod context;
mod derive;
mod drift;
mod driver;
mod error;
mod fact;
mod git;
mod handoff;
mod harvest;
mod hooks;
mod import;
mod install;
mod limits;
mod map;
mod merge;
mod model;
mod ops;
mod parallel;
mod report;
mod search;
mod store;
mod text;
mod time;
mod ui;
mod yaml;

fn main() -> std::process::ExitCode {
    cli::run()
}
