//! The hooks of coding agents' engines.
