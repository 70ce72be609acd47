//! Runs the git program.

use std::borrow::Cow;
use std::ffi::OsStr;
use std::io::Write;
use std::path::Path;
use std::process::{Child, Command, Output, Stdio};
use std::time::Instant;

use crate::error::{Error, Result};
use crate::trace;

/// The status with which git gives up.
pub(super) const FATAL: i32 = 128;

/// One run of git. It can't reach the network unless [`Git::online`] is called.
pub(super) struct Git {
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
        // These would change what the paths that we pass mean.
        for name in [
            "GIT_LITERAL_PATHSPECS",
            "GIT_GLOB_PATHSPECS",
            "GIT_NOGLOB_PATHSPECS",
            "GIT_ICASE_PATHSPECS",
        ] {
            command.env_remove(name);
        }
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
        self.arg("--").args(
            paths
                .into_iter()
                .map(|path| format!(":(literal){}", path.as_ref())),
        )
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

    /// Starts a run whose output is read as it comes. [`Git::check`] says how it ended.
    pub fn spawn(&mut self) -> Result<Child> {
        if trace::is_on() {
            trace::git(format_args!("{}: started", self.words().join(" ")));
        }
        self.start()
    }

    fn start(&mut self) -> Result<Child> {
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
        let began = trace::is_on().then(Instant::now);
        let mut child = self.start()?;
        let output = std::thread::scope(|scope| {
            if let Some((mut stdin, input)) = child.stdin.take().zip(self.input.as_ref()) {
                // If git stops reading, its status says why.
                scope.spawn(move || stdin.write_all(input));
            }
            child.wait_with_output().map_err(cannot_run)
        })?;
        if let Some(began) = began {
            let words = self.words().join(" ");
            trace::git(format_args!(
                "{words}: {}, {:.1?}",
                output.status,
                began.elapsed()
            ));
        }
        Ok(output)
    }

    /// The output of a run that succeeded, or else the error.
    pub fn check(&self, output: Output) -> Result<Vec<u8>> {
        if output.status.success() {
            Ok(output.stdout)
        } else {
            Err(self.failure(&output))
        }
    }

    /// Names the command and what it said. One that was killed says nothing, so its status stands in.
    pub fn failure(&self, output: &Output) -> Error {
        let words = self.words();
        let name = words
            .iter()
            .find(|word| !word.starts_with('-') && !word.contains('='));
        let name = name.map_or("", |name| name);
        match String::from_utf8_lossy(&output.stderr).trim() {
            "" => Error::failed(format!("`git {name}` failed ({}).", output.status))
                .hint("Run the command again."),
            said => Error::failed(format!("`git {name}` failed: {said}")),
        }
    }

    fn words(&self) -> Vec<Cow<'_, str>> {
        self.command
            .get_args()
            .map(OsStr::to_string_lossy)
            .collect()
    }

    /// The output of a run that must succeed.
    pub fn bytes(mut self) -> Result<Vec<u8>> {
        let output = self.output()?;
        self.check(output)
    }

    /// The same as text, without its last line ending.
    pub fn text(self) -> Result<String> {
        Ok(as_text(&self.bytes()?))
    }

    pub fn run(self) -> Result<()> {
        self.bytes().map(drop)
    }

    /// For commands whose status 1 means "no" or "there is none". Any other failure is an error.
    pub fn answer(mut self) -> Result<Option<String>> {
        let output = self.output()?;
        // Git also exits 1 for some objects that it can't read, but then says so.
        let complains = String::from_utf8_lossy(&output.stderr)
            .lines()
            .any(|line| line.starts_with("error:"));
        if output.status.code() == Some(1) && !complains {
            return Ok(None);
        }
        Ok(Some(as_text(&self.check(output)?)))
    }
}

fn cannot_run(cause: std::io::Error) -> Error {
    Error::failed(format!("Cannot run git: {cause}."))
        .hint("Install git 2.39 or later and put it on PATH.")
}

fn as_text(output: &[u8]) -> String {
    String::from_utf8_lossy(output)
        .trim_end_matches('\n')
        .into()
}
