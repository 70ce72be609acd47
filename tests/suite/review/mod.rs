//! `review`, `accept` and `reject`.

mod answers;
mod bulk;
mod output;
mod verdicts;
