//! `rm`.

use crate::change;
use crate::cli::common::{self, IdsArgs};
use crate::cli::print;
use crate::cli::ui::{Outcome, Ui};
use crate::error::Result;

pub fn cmd_rm(ui: &mut Ui, args: &IdsArgs) -> Result<Outcome> {
    let (changed, uncovered) = change::remove(&common::open(ui)?, &args.ids)?;
    let outcome = print::confirm(ui, "Removed", &changed);
    for id in uncovered {
        ui.remark(format!(
            "The fact that it superseded is live again. To remove that too: git memory rm {}",
            id.argument()
        ));
    }
    Ok(outcome)
}
