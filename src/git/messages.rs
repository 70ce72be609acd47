//! The messages of a whole history, read as git prints them.

use std::io::{BufRead, BufReader};

use super::history::Walk;
use super::oid::Oid;
use super::repo::Repo;
use crate::error::{Error, IoContext, Result};
use crate::time::Timestamp;

impl Repo {
    /// Calls `visit` with each commit of `walk` that is no merge, its author's date and its message.
    ///
    /// With a `path`, only the commits that changed something there. Without one no tree is read, which
    /// makes this many times faster than a log that names files.
    pub fn each_message(
        &self,
        walk: &Walk,
        path: Option<&str>,
        mut visit: impl FnMut(Oid, Timestamp, &str),
    ) -> Result<()> {
        let git = self.log(&["--no-merges", "-z", "--format=%H %at%n%B"]);
        let mut git = walk.onto(git).paths(path).env("GIT_FLUSH", "0");
        let mut child = git.spawn()?;
        let mut is_understood = true;
        if let Some(output) = child.stdout.take() {
            for entry in BufReader::with_capacity(1 << 16, output).split(0) {
                let entry = entry.on("read", "git's output")?;
                match parse(&String::from_utf8_lossy(&entry)) {
                    Some((commit, time, message)) => visit(commit, time, message),
                    None => is_understood = false,
                }
            }
        }
        // The output of a git that was killed looks like a short history, so its status decides.
        git.check(child.wait_with_output().on("wait for", "git")?)?;
        if !is_understood {
            return Err(Error::failed("Cannot read the output of `git log`."));
        }
        Ok(())
    }
}

fn parse(entry: &str) -> Option<(Oid, Timestamp, &str)> {
    let (header, message) = entry.split_once('\n')?;
    let (commit, time) = header.split_once(' ')?;
    // Git prints no date for an author line that it can't parse, as some converted histories have.
    let time = Timestamp::from_seconds(time.parse().unwrap_or(0));
    Some((Oid::parse(commit)?, time, message))
}
