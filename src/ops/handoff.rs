//! `handoff`.
