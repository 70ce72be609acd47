//! `context`.

use clap::{Args, Subcommand};

use crate::cli::common;
use crate::cli::ui::{self, Outcome, Ui};
use crate::context::{self, Context, Listed, Location};
use crate::error::Result;
use crate::{config, text};

/// Share facts between repositories
///
/// A context is a named set of repositories. A fact added with `--context NAME` is found by search,
/// brief and MCP in every repository that lists this one as a member, and is read-only there.
#[derive(Args)]
pub struct ContextArgs {
    #[command(subcommand)]
    action: Option<Action>,
}

#[derive(Subcommand)]
enum Action {
    /// Add repositories to a context
    ///
    /// A git URL goes into .gitmemory, for the team. The path of a clone stays in the git directory,
    /// and its facts are read as they are, with no fetch.
    Add {
        /// The context
        name: String,
        /// A git URL, or the path of a clone
        #[arg(required = true, value_name = "REPO")]
        repos: Vec<String>,
    },
    /// Take repositories out of a context, or with none given all of them
    Rm {
        /// The context
        name: String,
        /// A member's name, URL or path
        #[arg(value_name = "REPO")]
        repos: Vec<String>,
    },
    /// List the contexts and their members
    Ls {
        /// Print an array of {name, attached, members} as JSON
        #[arg(long)]
        json: bool,
    },
    /// Get the members' attached facts; no other command uses the network
    ///
    /// A member that can't be reached is one warning, and its last copy still serves.
    Fetch {
        /// Only the members of this context
        #[arg(value_name = "NAME")]
        names: Vec<String>,
        /// Print an array of members as JSON
        #[arg(long)]
        json: bool,
    },
}

pub fn cmd_context(ui: &mut Ui, args: ContextArgs) -> Result<Outcome> {
    let workspace = common::open(ui)?;
    match args.action.unwrap_or(Action::Ls { json: false }) {
        Action::Add { name, repos } => {
            for location in context::add(&workspace, &name, &repos)? {
                let next = match location {
                    Location::Clone(_) => {
                        "in this clone only. To give it to the team, add its URL.".into()
                    }
                    Location::Remote(_) => {
                        format!(
                            "in {}. Get its facts with `git memory context fetch`.",
                            config::FILE
                        )
                    }
                };
                ui.remark(format!(
                    "{} is a member of {name}, {next}",
                    location.origin()
                ));
            }
        }
        Action::Rm { name, repos } => {
            for location in context::remove(&workspace, &name, &repos)? {
                ui.remark(format!("Removed {} from {name}", location.origin()));
            }
        }
        Action::Ls { json: true } => ui.json(&context::list(&workspace)?),
        Action::Ls { json: false } => list(ui, &context::list(&workspace)?),
        Action::Fetch { names, json } => {
            // No spinner: it would draw over git's password prompt.
            let fetched = context::fetch(&workspace, &names)?;
            if json {
                ui.json(&fetched);
            } else if fetched.is_empty() {
                list(ui, &[]);
            } else {
                for member in fetched.iter() {
                    row(ui, "", member);
                }
            }
        }
    }
    Ok(Outcome::Success)
}

fn list(ui: &mut Ui, contexts: &[Context]) {
    if contexts.is_empty() {
        ui.remark("There are no contexts. Start one with `git memory context add NAME REPO`.");
    }
    for context in contexts {
        let attached = format!("  {} attached here", text::count(context.attached, "fact"));
        ui.row(&[(ui::STRONG, &context.name), (ui::QUIET, &attached)]);
        for member in &context.members {
            row(ui, "  ", member);
        }
    }
}

fn row(ui: &mut Ui, indent: &str, member: &Listed) {
    let facts = format!("  {}  ", text::count(member.facts, "fact"));
    ui.row(&[
        (ui::PLAIN, indent),
        (ui::LABEL, &member.origin),
        (ui::PLAIN, &facts),
        (ui::QUIET, &member.repo),
    ]);
    if let Some(warning) = &member.warning {
        ui.warn(warning);
    }
}
