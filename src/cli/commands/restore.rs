//! `restore`.

use crate::change;
use crate::cli::common::{self, IdsArgs};
use crate::cli::print;
use crate::cli::ui::{Outcome, Ui};
use crate::error::Result;

pub fn cmd_restore(ui: &mut Ui, args: &IdsArgs) -> Result<Outcome> {
    let changed = change::restore(&common::open(ui)?, &args.ids)?;
    Ok(print::confirm(ui, "Restored", &changed))
}
