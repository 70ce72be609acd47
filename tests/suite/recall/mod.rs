//! `search` and `brief`.

mod brief;
mod door;
mod marks;
mod output;
mod search;
