//! `drift`.

mod history;
mod output;
