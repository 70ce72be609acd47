//! Looking for words in the work tree.

use super::Repo;
use crate::error::Result;

impl Repo {
    /// Those of `words` that no text file holds, outside the paths `skipped`. New files count too.
    pub fn words_absent<'a>(&self, words: &[&'a str], skipped: &[&str]) -> Result<Vec<&'a str>> {
        if words.is_empty() {
            return Ok(Vec::new());
        }
        let plain = [
            "--no-color",
            "--no-line-number",
            "--no-column",
            "--no-recurse-submodules",
        ];
        let found = self
            .git(&["grep", "--untracked", "-I", "-F", "-h", "-o"])
            .args(plain)
            .args(words.iter().flat_map(|word| ["-e", word]))
            .args(["--", ":/"])
            .args(
                skipped
                    .iter()
                    .map(|path| format!(":(top,exclude,literal){path}")),
            )
            .answer()?;
        let mut absent = words.to_vec();
        // Of two words that begin alike, git prints the longer.
        for hit in found.iter().flat_map(|found| found.lines()) {
            absent.retain(|word| !hit.contains(word));
        }
        Ok(absent)
    }
}
