//! `reject`.

use clap::Args;

use crate::cli::ui::{Outcome, Ui};
use crate::cli::{common, print};
use crate::error::Result;
use crate::review;

/// Reject proposals, which are kept so that they are not proposed again
#[derive(Args)]
pub struct RejectArgs {
    /// Any unique prefix of an id or of its hex part
    #[arg(required = true, value_name = "ID")]
    ids: Vec<String>,
}

pub fn cmd_reject(ui: &mut Ui, args: &RejectArgs) -> Result<Outcome> {
    let changed = review::reject(&common::open(ui)?, &args.ids)?;
    Ok(print::confirm(ui, "Rejected", &changed))
}
