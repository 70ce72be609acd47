//! `brief`.
