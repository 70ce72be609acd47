//! `accept`.

use clap::Args;
use clap::builder::NonEmptyStringValueParser;

use crate::cli::ui::{Outcome, Ui};
use crate::cli::{common, print};
use crate::error::Result;
use crate::fact::Status;
use crate::review::{self, Bulk};
use crate::store::{Scope, Workspace};

/// Accept proposals, or share local facts with the team
///
/// A local fact is screened and moved into the store. If one fact is refused, none is accepted.
#[derive(Args)]
pub struct AcceptArgs {
    #[command(flatten)]
    chosen: ProposalArgs,
    /// Skip the wording rules
    #[arg(long)]
    force: bool,
}

/// The proposals to accept or reject.
#[derive(Args)]
pub struct ProposalArgs {
    /// Any unique prefix of an id or of its hex part
    #[arg(value_name = "ID", required_unless_present_any = ["by", "from"])]
    ids: Vec<String>,
    /// Every proposal whose author's or agent's name holds this (a machine's is `harvest`)
    #[arg(long, value_name = "NAME", value_parser = NonEmptyStringValueParser::new())]
    by: Option<String>,
    /// Every proposal with a source of this system or prefix, such as `rules` or `rules:AGENTS.md`
    #[arg(long, value_name = "SYSTEM", value_parser = NonEmptyStringValueParser::new())]
    from: Option<String>,
}

impl ProposalArgs {
    pub fn ids(&self, workspace: &Workspace) -> Result<Vec<String>> {
        let bulk = Bulk {
            by: self.by.as_deref(),
            from: self.from.as_deref(),
        };
        Ok([self.ids.clone(), bulk.ids(workspace)?].concat())
    }
}

pub fn cmd_accept(ui: &mut Ui, args: AcceptArgs) -> Result<Outcome> {
    let workspace = common::open(ui)?;
    let ids = args.chosen.ids(&workspace)?;
    let changed = review::accept(&workspace, &ids, common::wording(args.force))?;
    Ok(print::confirm_each(ui, &changed, |before| {
        match (before.scope, before.fact.status) {
            (Scope::Shared, Status::Accepted) => "Already accepted:",
            _ => "Accepted",
        }
    }))
}
