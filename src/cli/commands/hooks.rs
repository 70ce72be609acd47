//! `hooks`.

use clap::Args;

use crate::agents::capture;
use crate::agents::engine::Engine;
use crate::agents::install::{self, Changes, EngineStatus, Installed, Place, Trust};
use crate::cli::common;
use crate::cli::ui::{self, Outcome, Ui};
use crate::error::Result;
use crate::store::Workspace;

/// Show or install the hooks, MCP server and skills for coding agents
///
/// Without options, shows what each engine has installed and which trust it still needs. Installing
/// keeps every other setting as it is, and is safe to repeat. Commit the files that it writes: they
/// name no path of this machine, and do nothing for a teammate without git-memory.
#[derive(Args)]
pub struct HooksArgs {
    /// Install for these engines; with none, for those found in the repository, the home directory or the PATH
    #[arg(long, group = "change", value_name = "ENGINE", num_args = 0.., value_delimiter = ',', ignore_case = true)]
    install: Option<Vec<Engine>>,
    /// Remove what --install added for these engines; with none, for all
    #[arg(long, group = "change", value_name = "ENGINE", num_args = 0.., value_delimiter = ',', ignore_case = true)]
    uninstall: Option<Vec<Engine>>,
    /// Change your own settings, for all repositories, and not this repository's
    #[arg(long, requires = "change")]
    user: bool,
    /// Print the state as JSON, or with --install or --uninstall {files}
    #[arg(long)]
    json: bool,
}

pub fn cmd_hooks(ui: &mut Ui, args: &HooksArgs) -> Result<Outcome> {
    let workspace = if args.user {
        None
    } else {
        Some(common::open(ui)?)
    };
    let place = workspace
        .as_ref()
        .map_or_else(Place::user, |workspace| Ok(Place::Project(workspace)))?;
    let changes = match (&args.install, &args.uninstall, &workspace) {
        (Some(named), ..) => install::install(&place, &chosen(ui, named, workspace.as_ref())),
        (_, Some(named), _) => install::remove(
            &place,
            if named.is_empty() {
                &Engine::ALL
            } else {
                named
            },
        ),
        (.., workspace) => {
            return workspace
                .iter()
                .try_for_each(|own| show(ui, own, args.json))
                .map(|()| Outcome::Success);
        }
    };
    report(ui, &changes, args.json);
    if let Some(workspace) =
        workspace.filter(|_| args.install.is_some() && !changes.files.is_empty())
    {
        install::status(&workspace)
            .iter()
            .for_each(|status| advise(ui, &workspace, status));
    }
    Ok(Outcome::finding_if(!changes.faults.is_empty()))
}

fn chosen(ui: &mut Ui, named: &[Engine], workspace: Option<&Workspace>) -> Vec<Engine> {
    if !named.is_empty() {
        return named.into();
    }
    let (root, home) = (
        workspace.map(|workspace| workspace.root.as_path()),
        std::env::home_dir(),
    );
    let found: Vec<Engine> = Engine::ALL
        .into_iter()
        .filter(|engine| engine.is_in_use(root, home.as_deref()))
        .collect();
    if found.is_empty() {
        ui.remark("No engine was found, so this is for claude. Name others after --install: codex, gemini, antigravity, cursor.");
        return vec![Engine::Claude];
    }
    found
}

fn report(ui: &mut Ui, changes: &Changes, json: bool) {
    if json {
        ui.json(&serde_json::json!({ "files": changes.files }));
    } else {
        changes.files.iter().for_each(|path| ui.out(path));
    }
    if changes.files.is_empty() && changes.faults.is_empty() {
        ui.remark("There was nothing to change.");
    }
    for path in &changes.kept {
        ui.remark(format!(
            "{path} was written or edited by hand, so it stays. Delete it to get ours."
        ));
    }
    if let Some(path) = &changes.to_paste {
        ui.remark(format!(
            "To give Codex the MCP server, add these lines to {path}:"
        ));
        install::CODEX_SERVER
            .lines()
            .for_each(|line| ui.detail(line));
    }
    changes.faults.iter().for_each(|fault| ui.error(fault));
}

fn show(ui: &mut Ui, workspace: &Workspace, json: bool) -> Result<()> {
    let statuses = install::status(workspace);
    if json {
        ui.json(&statuses);
        return Ok(());
    }
    let row = |cells: [&str; 5]| {
        cells
            .map(|cell| format!("{cell:13}"))
            .concat()
            .trim_end()
            .to_owned()
    };
    let installed = |state| match state {
        Installed::No => "no",
        Installed::Partly => "partly",
        Installed::User => "user",
        Installed::Project => "project",
    };
    ui.row(&[(
        ui::STRONG,
        &row(["engine", "hooks", "mcp", "skills", "trust"]),
    )]);
    for status in &statuses {
        let trust = match status.trust {
            Trust::Granted => "granted",
            Trust::Needed => "needed",
            Trust::Unknown => "unknown",
        };
        ui.out(row([
            status.engine.as_str(),
            installed(status.hooks),
            installed(status.mcp),
            installed(status.skills),
            trust,
        ]));
    }
    for status in &statuses {
        status.faults.iter().for_each(|fault| ui.warn(fault));
        advise(ui, workspace, status);
    }
    if statuses.iter().all(|status| status.hooks == Installed::No) {
        ui.remark("Install them with `git memory hooks --install [ENGINE...]`.");
    } else if !common::load(ui, workspace)?.broken.is_empty() {
        ui.remark("The hooks deliver nothing until that is mended.");
    }
    if capture::is_on(&workspace.repo)? {
        ui.remark(match capture::last_run(&workspace.repo) {
            Some(last) => format!(
                "Capture is on, and last ran at {}. {}",
                last.at.local_minute(),
                last.outcome
            ),
            None => "Capture is on, and has not run yet.".into(),
        });
    }
    Ok(())
}

fn advise(ui: &mut Ui, workspace: &Workspace, status: &EngineStatus) {
    let name = status.engine.as_str();
    if let Some(grant) = status.grant {
        ui.remark(format!("{name}: {grant}"));
    }
    if status.hooks != Installed::No && !status.loads_block && workspace.has_store() {
        ui.remark(format!(
            "{name}: No file that it loads holds the block, so the hook delivers that when a session starts."
        ));
    }
}
