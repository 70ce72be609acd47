//! What hook managers do to the work tree around a hook, as seen from inside it.

use std::{env, fs};

use super::{Hook, files};
use crate::block::staged::Reach;
use crate::git::Repo;

/// Whether the pre-commit framework started this hook from its own config.
pub fn is_pre_commit() -> bool {
    env::var_os("PRE_COMMIT").is_some_and(|value| value == "1")
}

/// Whether git started the pre-commit framework, and that has just run the line that `init` installed.
pub fn has_run(hook: Hook) -> bool {
    is_pre_commit()
        && env::var_os("GIT_EXEC_PATH").is_some()
        && Repo::discover()
            .is_ok_and(|repo| files::is_chained(&repo.common_dir.join("hooks"), hook))
}

/// Which copies of the map file at `path` can be changed without harm to edits that a manager has put aside.
pub fn reach(repo: &Repo, path: &str) -> Reach {
    if is_pre_commit() {
        return Reach::WorkTreeOnly;
    }
    let hidden = fs::read(repo.common_dir.join("info/lefthook-unstaged.patch"));
    // Git quotes other names in a patch.
    let holds_path = |patch: Vec<u8>| {
        !path.is_ascii() || String::from_utf8_lossy(&patch).contains(&format!("b/{path}"))
    };
    if hidden.is_ok_and(holds_path) {
        Reach::IndexOnly
    } else {
        Reach::IndexAndWorkTree
    }
}
