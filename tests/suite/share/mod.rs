//! Handoffs, imports and tidying.

mod handoff;
mod import;
mod tidy;
