//! Sets a clone up, and takes that back.

pub mod engines;

use crate::git::Repo;

/// An empty file in the state directory: `init` has run here, or the user has been told that it is due.
const GREETED: &str = "greeted";

/// Whether to say that `init` is due. True at most once per clone.
pub fn claim_init_notice(repo: &Repo) -> bool {
    let path = repo.state_dir().join(GREETED);
    !path.exists() && std::fs::create_dir_all(repo.state_dir()).and_then(|()| std::fs::File::create_new(path)).is_ok()
}
