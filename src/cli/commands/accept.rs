//! `accept`.

use clap::Args;

use crate::cli::ui::{Outcome, Ui};
use crate::cli::{common, print};
use crate::error::Result;
use crate::review;

/// Accept proposals, or share local facts with the team
///
/// A local fact is screened and moved into the store. If one fact is refused, none is accepted.
#[derive(Args)]
pub struct AcceptArgs {
    /// Any unique prefix of an id or of its hex part
    #[arg(value_name = "ID", required_unless_present = "by")]
    ids: Vec<String>,
    /// Accept every proposal whose author's name holds this (a machine's is `harvest`)
    #[arg(long, value_name = "NAME", value_parser = clap::builder::NonEmptyStringValueParser::new())]
    by: Option<String>,
    /// Skip the wording rules
    #[arg(long)]
    force: bool,
}

pub fn cmd_accept(ui: &mut Ui, args: AcceptArgs) -> Result<Outcome> {
    let workspace = common::open(ui)?;
    let mut ids = args.ids;
    if let Some(name) = &args.by {
        ids.extend(review::proposed_by(&workspace.store()?, name)?);
    }
    let changed = review::accept(&workspace, &ids, common::wording(args.force))?;
    Ok(print::confirm(ui, "Accepted", &changed))
}
