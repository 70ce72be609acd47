//! The commands that draft facts from the repository itself.

mod build;

use clap::Subcommand;

use super::Outcome;
use crate::error::Result;
use crate::ui::Ui;

#[derive(Subcommand)]
pub enum Command {
    Build(build::BuildArgs),
}

pub fn dispatch(ui: &mut Ui, command: Command) -> Result<Outcome> {
    match command {
        Command::Build(args) => build::cmd_build(ui, &args),
    }
}
