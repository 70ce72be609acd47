//! Facts that commit messages declare.

mod amend;
mod output;
mod returns;
mod trailers;
