//! `merge-driver`.

use std::path::PathBuf;

use clap::Args;

use crate::cli::ui::Ui;
use crate::cli::{Outcome, print};
use crate::error::Result;
use crate::merge::Sides;
use crate::merge::driver::{self, Call};
use crate::store::removals;

/// Merge a fact or a map file (called by git)
///
/// Writes the result over OURS. Exits 0 if it is clean and 10 if it holds conflict markers. On any
/// other status OURS is untouched, and the configured command line falls back to `git merge-file`.
#[derive(Args)]
pub struct DriverArgs {
    /// The common ancestor (%O)
    base: PathBuf,
    /// Our version (%A)
    ours: PathBuf,
    /// Their version (%B)
    theirs: PathBuf,
    /// The length of conflict markers (%L)
    #[arg(default_value_t = 7, value_parser = clap::value_parser!(u16).range(1..))]
    marker_size: u16,
    /// The file's path (%P), then the labels of the base, ours and theirs (%S %X %Y)
    #[arg(allow_hyphen_values = true, trailing_var_arg = true)]
    names: Vec<std::ffi::OsString>,
}

pub fn cmd_merge_driver(ui: &mut Ui, args: &DriverArgs) -> Result<Outcome> {
    ui.sign_remarks();
    let names: Vec<_> = args
        .names
        .iter()
        .map(|name| name.to_string_lossy())
        .collect();
    // Git 2.39 passes the placeholders for the labels as they are.
    let name = |index: usize| {
        names
            .get(index)
            .map(|name| &**name)
            .filter(|name| !matches!(*name, "%S" | "%X" | "%Y"))
    };
    let path = name(0).unwrap_or("the file");
    let driven = driver::drive(&Call {
        files: Sides {
            base: &args.base,
            ours: &args.ours,
            theirs: &args.theirs,
        },
        path,
        marker_size: args.marker_size.into(),
        labels: Sides {
            base: name(1),
            ours: name(2),
            theirs: name(3),
        },
    })?;
    print::typed_lines(ui, path, &driven.typed);
    if driven.is_false_rename {
        ui.remark(format!(
            "Git took two different facts for a rename at {path}. Run `git memory resolve`."
        ));
    }
    if let Some(id) = &driven.disputed {
        ui.remark(removals::dispute(id));
    }
    Ok(if driven.clean {
        Outcome::Success
    } else {
        Outcome::Conflict
    })
}
