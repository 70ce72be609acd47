//! `review`, `accept` and `reject`.

mod output;
mod verdicts;
