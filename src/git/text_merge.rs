//! Git's own text merge.

use std::path::Path;

use super::Git;
use crate::error::{IoContext, Result};

/// Merges three texts as git would, in the user's conflict style. Returns the result and whether it is clean.
///
/// `texts` and `labels` are ours, the base and theirs.
pub fn merge_file(
    texts: [&str; 3],
    labels: [&str; 3],
    marker_size: usize,
) -> Result<(String, bool)> {
    let scratch = tempfile::tempdir().on("create", "a temporary folder")?;
    let mut git = Git::new(
        Path::new("."),
        &[
            "merge-file",
            "--stdout",
            &format!("--marker-size={marker_size}"),
        ],
    );
    git = git.args(labels.into_iter().flat_map(|label| ["-L", label]));
    for (name, text) in ["ours", "base", "theirs"].into_iter().zip(texts) {
        let path = scratch.path().join(name);
        std::fs::write(&path, text).on("write", &path)?;
        git = git.arg(path);
    }
    let output = git.output()?;
    // The status is the number of conflicts, up to 127, and any conflict leaves some output.
    match output.status.code() {
        Some(conflicts @ 0..=127) if conflicts == 0 || !output.stdout.is_empty() => Ok((
            String::from_utf8_lossy(&output.stdout).into(),
            conflicts == 0,
        )),
        _ => Err(git.failure(&output)),
    }
}
