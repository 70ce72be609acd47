//! `search`.

use std::num::NonZeroUsize;

use clap::Args;

use super::ls::{self, FilterArgs};
use crate::cli::common;
use crate::cli::ui::{Outcome, Ui};
use crate::error::Result;
use crate::recall::search;

/// Find facts by their words, best first
///
/// The query is plain words: there is no syntax to get wrong. It matches other forms of a word, parts
/// of identifiers, common synonyms, cues, tags and sources. Facts from contexts are found too.
#[derive(Args)]
pub struct SearchArgs {
    /// Words, a question, an identifier or a path; put -- before a query that begins with a dash
    #[arg(required = true)]
    query: Vec<String>,
    /// Give at most this many facts
    #[arg(long, short = 'n', value_name = "N", default_value = "10")]
    limit: NonZeroUsize,
    /// Include the facts that are for this agent [default: $GIT_MEMORY_AGENT]
    #[arg(long, value_name = "SLUG")]
    agent: Option<String>,
    #[command(flatten)]
    filter: FilterArgs,
    /// Print an array of facts as JSON
    #[arg(long)]
    json: bool,
}

pub fn cmd_search(ui: &mut Ui, args: &SearchArgs) -> Result<Outcome> {
    let workspace = common::open(ui)?;
    let filter = args.filter.filter(&workspace)?;
    let store = common::load_with_contexts(ui, &workspace)?;
    filter.check_scopes(&workspace, &store)?;
    for gap in &filter.files.gaps {
        ui.warn(gap);
    }
    let agent = crate::config::reading_agent(args.agent.clone());
    let found = search::search(
        &store,
        &args.query.join(" "),
        &filter,
        agent.as_deref(),
        args.limit.get(),
    )?;
    ls::list(ui, &workspace, &store, &found, args.json);
    if found.is_empty() && !args.json {
        ui.remark("No fact matches. Try other words, or `git memory ls`.");
    }
    Ok(Outcome::Success)
}
