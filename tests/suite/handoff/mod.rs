//! `handoff`.

mod output;
mod saving;
