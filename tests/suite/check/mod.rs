//! `check`.

mod gate;
mod output;
