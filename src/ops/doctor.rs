//! `doctor`: what is and isn't set up in this clone.

use serde::Serialize;

use super::map::MapPlan;
use crate::error::Result;
use crate::install::manager::{self, Owner};
use crate::install::{Hook, attributes, driver, manual};
use crate::store::Workspace;
use crate::text;

const OLDEST_GIT: (u32, u32) = (2, 39);
/// How much of an instruction file each engine reads.
const ENGINE_LIMITS: [(&str, &str, usize); 3] =
    [("AGENTS.md", "Codex", 32 << 10), ("AGENTS.md", "Antigravity", 24_000), ("GEMINI.md", "Antigravity", 24_000)];
const INIT: &str = "git memory init";

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Health {
    Ok,
    /// Worth knowing, but nothing of ours is broken.
    Warning,
    Problem,
}

#[derive(Clone, Debug, Serialize)]
pub struct Diagnosis {
    pub name: &'static str,
    pub status: Health,
    pub detail: String,
    /// The command or the steps that mend it.
    pub fix: Option<String>,
}

#[derive(Default)]
struct Exam(Vec<Diagnosis>);

impl Exam {
    fn ok(&mut self, name: &'static str, detail: impl ToString) {
        self.0.push(Diagnosis { name, status: Health::Ok, detail: detail.to_string(), fix: None });
    }

    fn fault(&mut self, status: Health, name: &'static str, detail: impl ToString, fix: impl ToString) {
        self.0.push(Diagnosis { name, status, detail: detail.to_string(), fix: Some(fix.to_string()) });
    }

    fn require(&mut self, name: &'static str, holds: bool, [good, bad, fix]: [&str; 3]) {
        if holds { self.ok(name, good) } else { self.fault(Health::Problem, name, bad, fix) }
    }
}

pub fn examine(workspace: &Workspace) -> Result<Vec<Diagnosis>> {
    let mut exam = Exam::default();
    clone(&mut exam, workspace)?;
    content(&mut exam, workspace)?;
    Ok(exam.0)
}

fn clone(exam: &mut Exam, workspace: &Workspace) -> Result<()> {
    let repo = &workspace.repo;
    let version = repo.git_version()?;
    let shown = format!("{}.{}", version.0, version.1);
    exam.require("git", version >= OLDEST_GIT, [&shown, &format!("{shown} is too old"), "install git 2.39 or later"]);
    let has_driver = driver::configured(repo)
        .is_some_and(|command| command.contains("merge-driver") && command.contains("merge-file"));
    exam.require(
        "driver",
        has_driver,
        ["configured, with its fallback", "the merge driver is not configured with its fallback", INIT],
    );

    let owner = Owner::of(repo)?;
    let by_config = repo.has_config_hooks();
    let lacking: Vec<Hook> = Hook::ALL
        .into_iter()
        .filter(|&hook| !(owner.calls(repo, hook) || (by_config && manager::is_configured(repo, hook))))
        .collect();
    let names = lacking.iter().map(|hook| hook.name()).collect::<Vec<_>>().join(", ");
    let fix = if by_config || matches!(owner, Owner::Clone(_)) {
        INIT.into()
    } else {
        owner.instructions(repo, &lacking).join("\n")
    };
    exam.require("hooks", lacking.is_empty(), ["all five run", &format!("not installed: {names}"), &fix]);

    if manual::is_installed() {
        exam.ok("manual", "`git memory --help` has its page");
    } else {
        exam.fault(Health::Warning, "manual", "`git memory --help` finds no page", "git memory man --install");
    }
    if repo.is_shallow() {
        exam.fault(
            Health::Warning,
            "history",
            "this clone is shallow, so drift is partly unknown",
            "git fetch --unshallow",
        );
    }
    Ok(())
}

fn content(exam: &mut Exam, workspace: &Workspace) -> Result<()> {
    let dir = &workspace.settings.dir;
    let store = workspace.store()?;
    let facts = format!("{} in {dir}/", text::count(store.records.len(), "fact"));
    exam.require("store", workspace.has_store(), [&facts, &format!("there is no {dir}/"), INIT]);
    for broken in &store.broken {
        exam.fault(Health::Problem, "store", broken, "mend that file in an editor");
    }
    for path in [workspace.settings.in_store("fact.md"), workspace.settings.in_store(&crate::harvest::ledger_name("0"))]
    {
        if workspace.repo.is_ignored(&path) {
            exam.fault(
                Health::Problem,
                "store",
                format!("git ignores files such as {path}"),
                format!("find the rule with `git check-ignore -v --no-index {}`", text::shell_word(&path)),
            );
        }
    }
    let plan = match MapPlan::for_work_tree(workspace, &store, None) {
        Ok(plan) => plan,
        Err(error) => {
            exam.fault(Health::Problem, "map", error.message, error.hint.unwrap_or_default());
            return Ok(());
        }
    };
    let missing = attributes::missing(workspace)?;
    exam.require(
        "attributes",
        missing.is_empty(),
        ["facts and map files go to the driver", &format!(".gitattributes lacks {}", missing.join(", ")), INIT],
    );
    let behind = plan.updates.iter().map(|update| update.path.as_str()).collect::<Vec<_>>().join(" and ");
    exam.require(
        "map",
        behind.is_empty(),
        ["the block is up to date", &format!("the block in {behind} is out of date"), "git memory map"],
    );
    for target in workspace.map_targets()? {
        let end = target
            .content
            .as_deref()
            .and_then(|file| crate::map::locate(file).ok()?)
            .map_or(0, |block| block.outer.end);
        for (path, engine, bytes) in
            ENGINE_LIMITS.iter().filter(|(path, _, bytes)| *path == target.path && end > *bytes)
        {
            let detail = format!(
                "{engine} reads only the first {bytes} bytes of {path}, and will cut off the block, which ends at {end}"
            );
            exam.fault(Health::Warning, "map", detail, "move the block, with its markers, nearer the top of the file");
        }
    }
    Ok(())
}
