//! `reject`.

use clap::Args;

use super::accept::ProposalArgs;
use crate::cli::ui::{Outcome, Ui};
use crate::cli::{common, print};
use crate::error::Result;
use crate::fact::Status;
use crate::review;

/// Reject proposals, which are kept so that they are not proposed again
#[derive(Args)]
pub struct RejectArgs {
    #[command(flatten)]
    chosen: ProposalArgs,
}

pub fn cmd_reject(ui: &mut Ui, args: &RejectArgs) -> Result<Outcome> {
    let workspace = common::open(ui)?;
    let changed = review::reject(&workspace, &args.chosen.ids(&workspace)?)?;
    Ok(print::confirm_each(ui, &changed, |before| {
        match before.fact.status {
            Status::Rejected => "Already rejected:",
            _ => "Rejected",
        }
    }))
}
