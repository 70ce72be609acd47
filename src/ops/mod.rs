//! One file per thing a user does. Each returns data and prints nothing.

pub mod add;
pub mod amend;
pub mod arrival;
pub mod brief;
pub mod build;
pub mod capture;
pub mod change;
pub mod check;
pub mod context;
pub mod doctor;
pub mod drift;
pub mod handoff;
pub mod harvest;
pub mod import;
pub mod init;
pub mod list;
pub mod map;
pub mod merge;
pub mod resolve;
pub mod review;
pub mod search;
pub mod session;
pub mod staged;
pub mod tidy;
pub mod writer;
