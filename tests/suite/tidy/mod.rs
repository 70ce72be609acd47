//! `tidy`.

mod output;
mod plans;
