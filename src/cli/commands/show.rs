//! `show`.

use clap::Args;

use crate::cli::common;
use crate::cli::ui::{Outcome, Ui};
use crate::error::Result;

/// Print one fact whole
#[derive(Args)]
pub struct ShowArgs {
    /// Any unique prefix of the id or of its hex part
    id: String,
    /// Print the fact as JSON
    #[arg(long)]
    json: bool,
}

pub fn cmd_show(ui: &mut Ui, args: &ShowArgs) -> Result<Outcome> {
    let workspace = common::open(ui)?;
    let mut store = workspace.store()?;
    if store.find(&args.id).is_err() {
        store = crate::context::store(&workspace)?.0;
    }
    let record = store.find(&args.id)?;
    if args.json {
        ui.json(record)
    } else {
        crate::cli::print::whole(ui, record)
    }
    Ok(Outcome::Success)
}
