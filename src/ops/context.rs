//! `context`.
