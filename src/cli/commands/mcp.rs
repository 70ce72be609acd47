//! `mcp`.

use clap::Args;

use crate::agents::mcp;
use crate::cli::print;
use crate::cli::ui::{Outcome, Ui};
use crate::config;
use crate::error::Result;

/// Serve the facts to a coding agent over MCP, on stdin and stdout
///
/// The tools are memories_search, memory_get, memories_prepare, memory_propose and contexts_list.
/// An agent can read facts and propose new ones, but can't change an accepted fact.
#[derive(Args)]
pub struct McpArgs {
    /// Serve this agent, whichever one a call names [default: $GIT_MEMORY_AGENT]
    #[arg(long, value_name = "SLUG")]
    agent: Option<String>,
}

pub fn cmd_mcp(args: McpArgs) -> Result<Outcome> {
    mcp::serve(config::reading_agent(args.agent), |report| {
        print::map_changes(&mut Ui::new(), report)
    })?;
    Ok(Outcome::Success)
}
