//! The commands for coding agents' engines.

mod agent_hook;
mod hooks;

use clap::Subcommand;

use super::Outcome;
use crate::error::Result;
use crate::ui::Ui;

#[derive(Subcommand)]
pub enum Command {
    Hooks(hooks::HooksArgs),
    AgentHook(agent_hook::AgentHookArgs),
}

pub fn dispatch(ui: &mut Ui, command: Command) -> Result<Outcome> {
    match command {
        Command::Hooks(args) => hooks::cmd_hooks(ui, &args),
        Command::AgentHook(args) => Ok(agent_hook::cmd_agent_hook(ui, &args)),
    }
}
