//! `completions`.

use clap::Args;
use clap_complete::Shell;

use crate::cli::ui::{Outcome, Ui};
use crate::error::Result;

/// Print a completion script for a shell
#[derive(Args)]
pub struct CompletionsArgs {
    /// The shell
    shell: Shell,
}

pub fn cmd_completions(ui: &mut Ui, args: &CompletionsArgs) -> Result<Outcome> {
    let mut script = Vec::new();
    clap_complete::generate(
        args.shell,
        &mut crate::cli::definitions(),
        env!("CARGO_PKG_NAME"),
        &mut script,
    );
    ui.out(String::from_utf8_lossy(&script).trim_end());
    if args.shell == Shell::Bash {
        // Git's own completion calls `_git_memory` for `git memory`, with `git` as one word more.
        ui.out(include_str!("git-completion.bash").trim_end());
    }
    Ok(Outcome::Success)
}
