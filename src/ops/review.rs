//! `review`.
