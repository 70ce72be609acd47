//! `append`.

use clap::Args;

use crate::change;
use crate::cli::ui::{Outcome, Ui};
use crate::cli::{common, print};
use crate::error::Result;

/// Add a paragraph to a fact
#[derive(Args)]
pub struct AppendArgs {
    /// Any unique prefix of the id or of its hex part
    id: String,
    /// The paragraph, or - for stdin; without it, git's editor opens
    text: Option<String>,
    /// Skip the wording rules
    #[arg(long)]
    force: bool,
}

pub fn cmd_append(ui: &mut Ui, args: AppendArgs) -> Result<Outcome> {
    let workspace = common::open(ui)?;
    let changed = common::with_text(&workspace, args.text, "", |text| {
        change::append(&workspace, &args.id, &text, common::wording(args.force))
    })?;
    Ok(print::confirm(ui, "Appended to", &changed))
}
