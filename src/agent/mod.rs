//! The front ends that coding agents call.

pub mod hook;
pub mod mcp;
