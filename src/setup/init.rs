//! `init` and `uninstall`.

use super::{attributes, driver};
use crate::block::{MapPlan, MapReport};
use crate::error::{Error, Result};
use crate::git::Repo;
use crate::githooks::manager::{self, Owner};
use crate::githooks::{Hook, files};
use crate::store::disk::Lock;
use crate::store::writer::ensure_not_source;
use crate::store::{State, Workspace};
use crate::{config, limits, text};

const README: &str = "\
# Repository memory

Each Markdown file here is one decision, constraint, contract, gotcha or open question that this
repository's team has recorded. git-memory carries them to coding agents and notices when the code
leaves one behind.

- `git memory init` sets up your clone, once.
- `git memory` lists the facts, and `git memory search WORDS` finds some.
- `git memory add gotcha \"TEXT\"` records one. So does a `Memory-Gotcha: TEXT` commit trailer.
";

#[derive(Default)]
pub struct Setup {
    /// The files that are new or changed, and should be committed.
    pub written: Vec<String>,
    pub map: MapReport,
    /// The block is out of date, and was left so because this is not the first set-up.
    pub map_is_behind: bool,
    /// What a person must add, where something else owns the hooks.
    pub instructions: Vec<String>,
}

pub fn init(workspace: &Workspace) -> Result<Setup> {
    let repo = &workspace.repo;
    let lock = Lock::take(repo)?;
    let store = workspace.store()?;
    ensure_not_source(workspace, &store)?;

    // Everything is read before anything is written.
    let mut setup = Setup::default();
    let mut missing = attributes::missing(workspace)?;
    let attributes_file = workspace
        .read(attributes::FILE, limits::MAP_FILE)?
        .unwrap_or_default();
    // Then something outside the file overrides them, which `doctor` reports, and more copies would not help.
    if text::clean(&attributes_file)
        .trim_end()
        .ends_with(&missing.join("\n"))
    {
        missing.clear();
    }
    if !missing.is_empty()
        && repo
            .index_entries(&[attributes::FILE])?
            .iter()
            .any(|entry| entry.skipped)
    {
        return Err(Error::refused(format!(
            "{} is outside this sparse checkout.",
            attributes::FILE
        ))
        .hint(format!(
            "Run `git sparse-checkout add /{}` first.",
            attributes::FILE
        )));
    }
    let is_first = !missing.is_empty() || !workspace.has_store();
    let plan = MapPlan::for_work_tree(workspace, &store);
    if is_first {
        let plan = plan?;
        let readme = workspace.settings.in_store("README.md");
        if workspace.locate(&readme)?.symlink_metadata().is_err() && !workspace.is_absent(&readme) {
            lock.write(&workspace.locate(&readme)?, README)?;
            setup.written.push(readme);
        }
        setup.map = plan.apply(workspace, &lock)?;
        setup.written.extend(setup.map.written.iter().cloned());
        // Last, because it is what marks the first set-up as done.
        if !missing.is_empty() {
            lock.write(
                &workspace.locate(attributes::FILE)?,
                attributes::appended(&attributes_file, &missing),
            )?;
            setup.written.push(attributes::FILE.into());
        }
        // Without its settings, the commit would have its store somewhere else.
        setup.written.extend(
            workspace
                .root
                .join(config::FILE)
                .exists()
                .then(|| config::FILE.into()),
        );
    } else {
        setup.map_is_behind = !plan.is_ok_and(|plan| plan.updates.is_empty());
    }

    driver::install(repo)?;
    setup.instructions = install_hooks(workspace, &lock)?;
    State::Greeted.claim(repo);
    Ok(setup)
}

fn install_hooks(workspace: &Workspace, lock: &Lock) -> Result<Vec<String>> {
    let repo = &workspace.repo;
    let owner = Owner::of(repo)?;
    let own_directory = repo.common_dir.join("hooks");
    let by_config = !matches!(owner, Owner::Clone(_)) && repo.has_config_hooks()?;
    let mut lacking = Vec::new();
    // Each hook must run once, however the clone was set up before.
    for hook in Hook::ALL {
        if let Owner::Clone(directory) = &owner {
            files::install(lock, directory, hook)?;
        } else if owner.calls(repo, hook) || (!by_config && owner.runs(repo, hook)) {
        } else if by_config {
            manager::configure(repo, hook)?;
            files::uninstall(lock, &own_directory, hook)?;
            continue;
        } else {
            lacking.push(hook);
        }
        manager::unconfigure(repo, hook)?;
    }
    Ok(if lacking.is_empty() {
        Vec::new()
    } else {
        owner.instructions(repo, &lacking)
    })
}

/// Takes back what `init` and `hooks --install` did to this clone, and names each part. Facts stay.
pub fn uninstall(workspace: &Workspace) -> Result<Vec<String>> {
    let repo = &workspace.repo;
    let mut removed =
        Vec::from_iter(driver::uninstall(repo)?.then(|| "the merge driver".to_owned()));
    let (lock, directory) = (Lock::take(repo)?, repo.common_dir.join("hooks"));
    let mut any_hook = false;
    for hook in Hook::ALL {
        any_hook |= files::uninstall(&lock, &directory, hook)? | manager::unconfigure(repo, hook)?;
    }
    files::tidy(&directory);
    removed.extend(any_hook.then(|| "the git hooks".to_owned()));
    // Only caches go: local facts and handoffs are the user's.
    let _ = std::fs::remove_dir_all(State::Cache.path(repo));
    Ok(removed)
}

/// Whether `init` has run in this clone.
pub fn has_run(repo: &Repo) -> Result<bool> {
    Ok(driver::configured(repo)?.is_some())
}

/// Whether to say that `init` is due. True at most once per clone.
pub fn claim_notice(repo: &Repo) -> Result<bool> {
    Ok(State::Greeted.claim(repo) && !has_run(repo)?)
}
