//! The recent history of particular files.
