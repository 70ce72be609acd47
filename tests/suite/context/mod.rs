//! Facts that are shared between repositories.

mod members;
mod output;
