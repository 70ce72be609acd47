//! `pin` and `unpin`.

use crate::change;
use crate::cli::common::{self, IdsArgs};
use crate::cli::print;
use crate::cli::ui::{Outcome, Ui};
use crate::error::Result;

pub fn cmd_pin(ui: &mut Ui, args: &IdsArgs, pinned: bool) -> Result<Outcome> {
    let changed = change::set_pinned(&common::open(ui)?, &args.ids, pinned)?;
    Ok(print::confirm(
        ui,
        if pinned { "Pinned" } else { "Unpinned" },
        &changed,
    ))
}
