//! The command line: its definitions, which also generate the manual, and dispatch.

mod add;
mod check;
mod common;
mod deliver;
mod doctor;
mod draft;
mod drift;
mod edit;
mod engines;
mod harvest;
mod init;
mod ls;
mod man;
mod map;
mod mark;
mod resolve;
mod share;
mod show;
mod r#where;

use std::process::ExitCode;

use clap::{Parser, Subcommand};

use crate::error::{Result, Severity};
use crate::ui::{Outcome, Ui};
use crate::{driver, hooks};

/// Keep a repository's decisions, constraints and gotchas for teammates and coding agents
///
/// Each fact is one Markdown file under memory/. A generated block in AGENTS.md carries them to
/// agents, a merge driver merges the bookkeeping, and hooks name the facts that the code has left
/// behind. Start with `git memory init`. Without a command, lists the facts.
///
/// Exit status: 0 for success, 1 for a refusal or a finding, 2 for a usage error or a failure.
#[derive(Parser)]
#[command(
    name = "git-memory",
    bin_name = "git memory",
    version,
    args_conflicts_with_subcommands = true,
    max_term_width = 100
)]
pub struct Cli {
    #[command(subcommand)]
    command: Option<Command>,
    #[command(flatten)]
    ls: ls::LsArgs,
}

#[derive(Subcommand)]
enum Command {
    /// Set up this repository and this clone
    ///
    /// The first time, creates memory/, the attributes and the block. In every clone, sets up the merge
    /// driver, the hooks and the man pages, and changes no tracked file. Safe to repeat; hooks that are
    /// there keep running.
    Init,
    Uninstall(init::UninstallArgs),
    Doctor(doctor::DoctorArgs),
    Add(add::AddArgs),
    Edit(edit::EditArgs),
    Append(edit::AppendArgs),
    /// Remove facts
    Rm(mark::IdsArgs),
    /// Confirm that facts still hold at HEAD, which clears their drift
    Verify(mark::IdsArgs),
    /// Keep facts in the block, unclipped, whatever else is left out
    Pin(mark::IdsArgs),
    /// Let pinned facts take their turn in the block again
    Unpin(mark::IdsArgs),
    Show(show::ShowArgs),
    /// List facts, newest first
    Ls(ls::LsArgs),
    Where(r#where::WhereArgs),
    Propose(add::ProposeArgs),
    Harvest(harvest::HarvestArgs),
    Map(map::MapArgs),
    Drift(drift::DriftArgs),
    Check(check::CheckArgs),
    Resolve(resolve::ResolveArgs),
    #[command(flatten)]
    Deliver(deliver::Command),
    #[command(flatten)]
    Draft(draft::Command),
    #[command(flatten)]
    Engines(engines::Command),
    #[command(flatten)]
    Share(share::Command),
    Completions(man::CompletionsArgs),
    Man(man::ManArgs),
    MergeDriver(driver::DriverArgs),
    Hook(hooks::HookArgs),
}

pub fn run() -> ExitCode {
    let mut ui = Ui::new();
    let cli = match Cli::try_parse() {
        Ok(cli) => cli,
        // A usage error quotes the argument, which may be a fact's text.
        Err(usage)
            if usage.use_stderr() && crate::fact::find_credential(&usage.to_string()).is_some() =>
        {
            ui.remark(crate::fact::redact(usage.to_string().trim_end()));
            return ExitCode::from(2);
        }
        Err(usage) => usage.exit(),
    };
    let outcome = dispatch(&mut ui, cli.command.unwrap_or(Command::Ls(cli.ls)));
    match outcome.and_then(|outcome| ui.finish().map(|()| outcome)) {
        Ok(outcome) => ExitCode::from(outcome as u8),
        Err(error) => {
            ui.error(&error);
            ExitCode::from(if error.severity == Severity::Refused {
                1
            } else {
                2
            })
        }
    }
}

fn dispatch(ui: &mut Ui, command: Command) -> Result<Outcome> {
    match command {
        Command::Init => init::cmd_init(ui),
        Command::Uninstall(args) => init::cmd_uninstall(ui, &args),
        Command::Doctor(args) => doctor::cmd_doctor(ui, &args),
        Command::Harvest(args) => harvest::cmd_harvest(ui, &args),
        Command::Check(args) => check::cmd_check(ui, &args),
        Command::Resolve(args) => resolve::cmd_resolve(ui, &args),
        Command::Completions(args) => man::cmd_completions(ui, &args),
        Command::Man(args) => man::cmd_man(ui, &args),
        Command::MergeDriver(args) => driver::run(ui, &args),
        Command::Hook(args) => hooks::run(ui, &args),
        Command::Add(args) => add::cmd_add(ui, args),
        Command::Edit(args) => edit::cmd_edit(ui, args),
        Command::Append(args) => edit::cmd_append(ui, args),
        Command::Rm(args) => mark::cmd_rm(ui, &args),
        Command::Verify(args) => mark::cmd_verify(ui, &args),
        Command::Pin(args) => mark::cmd_pin(ui, &args, true),
        Command::Unpin(args) => mark::cmd_pin(ui, &args, false),
        Command::Show(args) => show::cmd_show(ui, &args),
        Command::Ls(args) => ls::cmd_ls(ui, &args),
        Command::Where(args) => r#where::cmd_where(ui, &args),
        Command::Propose(args) => add::cmd_propose(ui, args),
        Command::Drift(args) => drift::cmd_drift(ui, &args),
        Command::Map(args) => map::cmd_map(ui, &args),
        Command::Deliver(command) => deliver::dispatch(ui, command),
        Command::Draft(command) => draft::dispatch(ui, command),
        Command::Engines(command) => engines::dispatch(ui, command),
        Command::Share(command) => share::dispatch(ui, command),
    }
}
