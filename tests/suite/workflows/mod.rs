//! Merges and hooks in every git workflow.
