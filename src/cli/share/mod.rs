//! The commands that reach beyond the store: handoffs, imports and tidying.

use clap::Subcommand;

use super::Outcome;
use crate::error::Result;
use crate::ui::Ui;

#[derive(Subcommand)]
pub enum Command {}

pub fn dispatch(_ui: &mut Ui, command: Command) -> Result<Outcome> {
    match command {}
}
