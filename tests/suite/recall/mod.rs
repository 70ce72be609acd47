//! `search` and `brief`.

mod brief;
mod output;
mod search;
