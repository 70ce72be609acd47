//! The commands that reach beyond the store: handoffs, imports and tidying.

mod handoff;
mod import;
mod tidy;

use clap::Subcommand;

use super::Outcome;
use crate::error::Result;
use crate::ui::Ui;

#[derive(Subcommand)]
pub enum Command {
    Handoff(handoff::HandoffArgs),
    Import(import::ImportArgs),
    #[command(visible_alias = "dream")]
    Tidy(tidy::TidyArgs),
}

pub fn dispatch(ui: &mut Ui, command: Command) -> Result<Outcome> {
    match command {
        Command::Handoff(args) => handoff::cmd_handoff(ui, args),
        Command::Import(args) => import::cmd_import(ui, &args),
        Command::Tidy(args) => tidy::cmd_tidy(ui, &args),
    }
}
