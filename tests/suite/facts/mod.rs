//! The commands that record, change and list facts.

mod commands;
mod output;
mod unusual;
