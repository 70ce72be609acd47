//! The commands that find facts and review them.

mod brief;
mod context;
mod review;
mod search;
mod verdict;

use clap::{Args, Subcommand};

use super::{Outcome, common};
use crate::error::Result;
use crate::ops;
use crate::store::{Store, Workspace};
use crate::ui::Ui;

#[derive(Subcommand)]
pub enum Command {
    Search(search::SearchArgs),
    Brief(brief::BriefArgs),
    Mcp(McpArgs),
    Review(review::ReviewArgs),
    Accept(verdict::AcceptArgs),
    Reject(verdict::RejectArgs),
    Context(context::ContextArgs),
}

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

pub fn dispatch(ui: &mut Ui, command: Command) -> Result<Outcome> {
    match command {
        Command::Search(args) => search::cmd_search(ui, &args),
        Command::Brief(args) => brief::cmd_brief(ui, args),
        Command::Mcp(args) => {
            crate::agent::mcp::serve(agent(args.agent)).map(|()| Outcome::Success)
        }
        Command::Review(args) => review::cmd_review(ui, &args),
        Command::Accept(args) => verdict::cmd_accept(ui, args),
        Command::Reject(args) => verdict::cmd_reject(ui, &args),
        Command::Context(args) => context::cmd_context(ui, args),
    }
}

/// The agent that is reading: the one named, else the one in the environment.
fn agent(named: Option<String>) -> Option<String> {
    named
        .or_else(|| std::env::var("GIT_MEMORY_AGENT").ok())
        .filter(|slug| !slug.is_empty())
}

/// Reads the facts with those of the contexts, and names the files and members that can't be read.
pub fn load_with_contexts(ui: &mut Ui, workspace: &Workspace) -> Result<Store> {
    let (store, warnings) = ops::context::store(workspace)?;
    common::warn_broken(ui, &store);
    warnings.iter().for_each(|warning| ui.warn(warning));
    Ok(store)
}
