//! The git hooks. They say nothing when there is nothing to say, and do nothing on a branch without a store.

mod commit;
mod framework;
mod integration;

use clap::Args;

use crate::drift::Finding;
use crate::error::Result;
use crate::fact::Fact;
use crate::install::Hook;
use crate::text;
use crate::ui::{Outcome, Ui};

const MOST_NAMED: usize = 5;

/// Run one of the git hooks (called by git or a hook manager)
///
/// Exits 1 only from pre-commit, for conflict markers or a credential in a staged fact. A failure is a warning.
#[derive(Args)]
pub struct HookArgs {
    /// The hook
    name: Hook,
    /// Git's arguments to it
    #[arg(allow_hyphen_values = true, trailing_var_arg = true)]
    args: Vec<std::ffi::OsString>,
}

pub fn run(ui: &mut Ui, args: &HookArgs) -> Result<Outcome> {
    if framework::has_run(args.name) {
        return Ok(Outcome::Success);
    }
    ui.sign_remarks();
    let argument = args.args.first().map(|argument| argument.to_string_lossy());
    let done = |result: Result<()>| result.map(|()| Outcome::Success);
    let outcome = match args.name {
        Hook::PreCommit => commit::pre_commit(ui),
        Hook::CommitMsg => done(
            args.args
                .first()
                .map_or(Ok(()), |file| commit::commit_msg(ui, file.as_ref())),
        ),
        Hook::PostCommit => done(commit::post_commit(ui)),
        Hook::PostMerge => {
            let squashed = argument
                .or(std::env::var("PRE_COMMIT_IS_SQUASH_MERGE")
                    .ok()
                    .map(Into::into))
                .is_some_and(|flag| flag == "1");
            done(integration::post_merge(ui, squashed))
        }
        Hook::PostRewrite => {
            let command = argument.or(std::env::var("PRE_COMMIT_REWRITE_COMMAND")
                .ok()
                .map(Into::into));
            done(if command.is_some_and(|command| command == "rebase") {
                integration::post_rebase(ui)
            } else {
                Ok(())
            })
        }
    };
    Ok(outcome.unwrap_or_else(|error| {
        ui.warn(error);
        Outcome::Success
    }))
}

/// Names the facts that `cause` made stale.
fn name_stale(ui: &mut Ui, cause: &str, stale: &[(Fact, Finding)]) {
    if stale.is_empty() {
        return;
    }
    ui.remark(format!(
        "{cause} {} stale:",
        text::count(stale.len(), "fact")
    ));
    for (fact, finding) in stale.iter().take(MOST_NAMED) {
        ui.detail(format!(
            "{}  {}",
            fact.id.short(),
            text::clip(&fact.text, 90)
        ));
        finding
            .reasons
            .iter()
            .take(1)
            .for_each(|reason| ui.detail(format!("  {reason}")));
    }
    match stale {
        [(fact, _)] => ui.detail(format!(
            "Next: git memory edit {0}, or git memory rm {0}, or git memory verify {0}",
            fact.id.argument()
        )),
        _ => ui.detail("`git memory drift` lists them all; `edit`, `rm` or `verify` settles each."),
    }
}
