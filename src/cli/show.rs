//! `show`.

use clap::Args;

use super::{Outcome, common};
use crate::error::Result;
use crate::fact::Status;
use crate::store::{Record, Scope};
use crate::ui::{self, Ui};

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
        store = crate::ops::context::store(&workspace)?.0;
    }
    let record = store.find(&args.id)?;
    if args.json {
        ui.json(record)
    } else {
        print(ui, record)
    }
    Ok(Outcome::Success)
}

pub fn print(ui: &mut Ui, record: &Record) {
    fn joined(items: impl IntoIterator<Item = impl ToString>) -> String {
        items
            .into_iter()
            .map(|item| item.to_string())
            .collect::<Vec<_>>()
            .join(", ")
    }
    let fact = &record.fact;
    ui.row(&[
        (ui::LABEL, fact.kind.as_str()),
        (ui::PLAIN, " "),
        (ui::ID, fact.id.as_str()),
    ]);
    let fields = [
        ("by", fact.by.clone()),
        ("at", joined(fact.at)),
        ("updated", joined(fact.updated)),
        ("tags", joined(&fact.tags)),
        ("sources", joined(&fact.sources)),
        ("supersedes", joined(&fact.supersedes)),
        ("superseded by", joined(&record.superseded_by)),
        ("commit", joined(&fact.commit)),
        ("verified", joined(&fact.verified)),
        (
            "status",
            joined((fact.status != Status::Accepted).then(|| fact.status.as_str())),
        ),
        ("pinned", joined(fact.pinned.then_some(true))),
        (
            "scope",
            joined((record.scope == Scope::Local).then_some("local")),
        ),
        ("agent", joined(&fact.agent)),
        ("contexts", joined(&fact.contexts)),
        ("from", joined(&record.origin)),
        ("file", joined(&record.paths)),
    ];
    for (name, value) in fields.iter().filter(|(_, value)| !value.is_empty()) {
        ui.row(&[(ui::QUIET, &format!("{name}: ")), (ui::PLAIN, value)]);
    }
    ui.out(format!("\n{}", fact.text));
}
