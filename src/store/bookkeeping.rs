//! Finds the hidden files of the store that a commit leaves out. `git commit -a` and `git add memory/*`
//! both do.

use rustc_hash::FxHashSet;

use super::{Snapshot, Workspace, folder, is_fact_name, ledger, removals, verifications};
use crate::error::Result;

/// The working files under `.removed`, `.verified` and `.harvested` that `staged` lacks. An entry of
/// the ledger counts only if the commit changes its fact.
pub fn unstaged(workspace: &Workspace, staged: &Snapshot) -> Result<Vec<String>> {
    let changes = staged.changed_since(workspace.repo.head)?;
    let mut paths = Vec::new();
    for name in [removals::FOLDER, verifications::FOLDER, ledger::FOLDER] {
        if name == ledger::FOLDER && changes.is_empty() {
            continue;
        }
        let shown = workspace.settings.in_store(name);
        let working = folder::names(&workspace.locate(&shown)?, &shown)?;
        if working.is_empty() {
            continue;
        }
        let known: FxHashSet<String> = staged
            .list(&shown)?
            .into_iter()
            .map(|(name, _)| name)
            .collect();
        for file in working.iter().filter(|file| !known.contains(*file)) {
            let matters = match name {
                removals::FOLDER => is_fact_name(file),
                verifications::FOLDER => verifications::Verification::parse(file).is_some(),
                _ => changes
                    .iter()
                    .any(|change| change.path.contains(file.as_str())),
            };
            paths.extend(matters.then(|| format!("{shown}/{file}")));
        }
    }
    Ok(paths)
}
