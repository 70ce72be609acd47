//! Runs the git program.

use std::ffi::OsStr;
use std::io::Write;
use std::path::Path;
use std::process::{Child, Command, Output, Stdio};

use crate::error::{Error, Result};

/// One run of git. It can't reach the network unless [`Git::online`] is called.
pub struct Git {
    command: Command,
    input: Option<Vec<u8>>,
}

impl Git {
    pub fn new(directory: &Path, args: &[&str]) -> Self {
        let mut command = Command::new("git");
        command
            .current_dir(directory)
            .args(args)
            .env("GIT_OPTIONAL_LOCKS", "0");
        // A partial clone would fetch missing objects. Gits before 2.44 know only the second variable.
        command
            .env("GIT_NO_LAZY_FETCH", "1")
            .env("GIT_ALLOW_PROTOCOL", "none");
        Self {
            command,
            input: None,
        }
    }

    pub fn args(mut self, args: impl IntoIterator<Item = impl AsRef<OsStr>>) -> Self {
        self.command.args(args);
        self
    }

    pub fn arg(self, arg: impl AsRef<OsStr>) -> Self {
        self.args([arg])
    }

    /// Ends the options and adds paths that are no patterns.
    pub fn paths(self, paths: impl IntoIterator<Item = impl AsRef<str>>) -> Self {
        self.arg("--")
            .args(
                paths
                    .into_iter()
                    .map(|path| format!(":(literal){}", path.as_ref())),
            )
            .env("GIT_LITERAL_PATHSPECS", "0")
    }

    pub fn env(mut self, name: &str, value: impl AsRef<OsStr>) -> Self {
        self.command.env(name, value);
        self
    }

    /// Forgets the repository that a hook's environment names, for a run in another one.
    pub fn elsewhere(mut self) -> Self {
        for name in [
            "GIT_DIR",
            "GIT_WORK_TREE",
            "GIT_INDEX_FILE",
            "GIT_COMMON_DIR",
            "GIT_OBJECT_DIRECTORY",
            "GIT_PREFIX",
        ] {
            self.command.env_remove(name);
        }
        self
    }

    /// Allows the network, as far as the user's own environment does.
    pub fn online(mut self) -> Self {
        for name in ["GIT_NO_LAZY_FETCH", "GIT_ALLOW_PROTOCOL"] {
            match std::env::var_os(name) {
                Some(own) => self.command.env(name, own),
                None => self.command.env_remove(name),
            };
        }
        self
    }

    pub fn input(mut self, bytes: impl Into<Vec<u8>>) -> Self {
        self.input = Some(bytes.into());
        self
    }

    pub(super) fn spawn(&mut self) -> Result<Child> {
        let stdin = if self.input.is_some() {
            Stdio::piped()
        } else {
            Stdio::null()
        };
        self.command
            .stdin(stdin)
            .stdout(Stdio::piped())
            .stderr(Stdio::piped())
            .spawn()
            .map_err(cannot_run)
    }

    /// Everything about the run, whatever its status.
    pub fn output(&mut self) -> Result<Output> {
        let mut child = self.spawn()?;
        std::thread::scope(|scope| {
            if let Some((mut stdin, input)) = child.stdin.take().zip(self.input.as_ref()) {
                // If git stops reading, its status says why.
                scope.spawn(move || stdin.write_all(input));
            }
            child.wait_with_output().map_err(cannot_run)
        })
    }

    /// The output of a run that must succeed.
    pub fn bytes(mut self) -> Result<Vec<u8>> {
        let output = self.output()?;
        if output.status.success() {
            return Ok(output.stdout);
        }
        let mut words = self.command.get_args().map(OsStr::to_string_lossy);
        let name = words
            .find(|word| !word.starts_with('-') && !word.contains('='))
            .unwrap_or_default();
        Err(Error::failed(format!(
            "`git {name}` failed: {}",
            String::from_utf8_lossy(&output.stderr).trim()
        )))
    }

    /// The same as text, without its last line ending.
    pub fn text(self) -> Result<String> {
        Ok(String::from_utf8_lossy(&self.bytes()?)
            .trim_end_matches('\n')
            .into())
    }

    pub fn run(self) -> Result<()> {
        self.bytes().map(drop)
    }

    /// For commands that answer with their status.
    pub fn succeeds(self) -> bool {
        self.run().is_ok()
    }
}

fn cannot_run(cause: std::io::Error) -> Error {
    Error::failed(format!("Cannot run git: {cause}."))
        .hint("Install git 2.39 or later and put it on PATH.")
}
