//! One file per thing a user does. Each returns data and prints nothing.

pub mod add;
pub mod brief;
pub mod build;
pub mod capture;
pub mod change;
pub mod context;
pub mod drift;
pub mod handoff;
pub mod import;
pub mod list;
pub mod map;
pub mod review;
pub mod search;
pub mod session;
pub mod tidy;
pub mod writer;
