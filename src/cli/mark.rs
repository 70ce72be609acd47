//! `rm`, `verify`, `pin` and `unpin`: the commands that take only ids.

use clap::Args;

use super::{Outcome, common};
use crate::error::Result;
use crate::ops::change::{self, Changed};
use crate::report;
use crate::ui::Ui;

#[derive(Args)]
pub struct IdsArgs {
    /// Any unique prefix of an id or of its hex part
    #[arg(required = true, value_name = "ID")]
    ids: Vec<String>,
}

pub fn cmd_rm(ui: &mut Ui, args: &IdsArgs) -> Result<Outcome> {
    let (changed, uncovered) = change::remove(&common::open(ui)?, &args.ids)?;
    let outcome = confirm(ui, "Removed", &changed);
    for id in uncovered {
        ui.remark(format!(
            "The fact that it superseded is live again. To remove that too: git memory rm {}",
            id.argument()
        ));
    }
    Ok(outcome)
}

pub fn cmd_verify(ui: &mut Ui, args: &IdsArgs) -> Result<Outcome> {
    let changed = change::verify(&common::open(ui)?, &args.ids)?;
    Ok(confirm(ui, "Verified", &changed))
}

pub fn cmd_pin(ui: &mut Ui, args: &IdsArgs, pinned: bool) -> Result<Outcome> {
    let changed = change::set_pinned(&common::open(ui)?, &args.ids, pinned)?;
    Ok(confirm(
        ui,
        if pinned { "Pinned" } else { "Unpinned" },
        &changed,
    ))
}

/// Says which facts a command changed.
pub fn confirm(ui: &mut Ui, verb: &str, changed: &Changed) -> Outcome {
    report::map_changes(ui, &changed.map);
    for record in &changed.before {
        ui.remark(format!(
            "{verb} {} {}",
            record.fact.kind,
            record.fact.id.short()
        ));
    }
    Outcome::Success
}
