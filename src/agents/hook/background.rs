//! Runs capture in a process of its own, so that the engine never waits for a model.

use std::io::Read;
use std::process::{Command, Stdio};

use crate::agents::capture::{self, Turn};
use crate::error::{Error, IoContext, Result};
use crate::git::Repo;
use crate::limits;
use crate::store::Workspace;

/// Takes the place of the engine's name in that process's arguments.
pub const WORKER: &str = "--capture";

pub fn start(repo: &Repo, turn: &Turn) -> Result<()> {
    let spawn = || {
        let mut command = Command::new(std::env::current_exe()?);
        command
            .args(["agent-hook", WORKER])
            .current_dir(repo.directory());
        // An engine waits until the hook's pipes close, and may then end its whole process group.
        command
            .stdin(Stdio::piped())
            .stdout(Stdio::null())
            .stderr(Stdio::null());
        #[cfg(unix)]
        std::os::unix::process::CommandExt::process_group(&mut command, 0);
        let stdin = command.spawn()?.stdin.take();
        stdin.map_or(Ok(()), |stdin| Ok(serde_json::to_writer(stdin, turn)?))
    };
    spawn().on("start", "capture")
}

/// The work of that process.
pub fn work(stdin: impl Read) -> Result<()> {
    let turn = serde_json::from_str(&limits::PAYLOAD.read(stdin).on("read", "the turn")?)
        .map_err(Error::failed)?;
    capture::run(&Workspace::of(Repo::discover_at(".".as_ref())?)?, &turn)
}
