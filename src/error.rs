//! The one error that front ends print: a cause, a next step and an exit status.

use std::fmt::{self, Display};
use std::io;
use std::path::Path;

pub type Result<T, E = Error> = std::result::Result<T, E>;

const SANDBOX: &str =
    "If this is an agent's sandbox, such as Codex's, ask to run the command outside it.";

/// Decides the exit status.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Severity {
    /// The request was understood and declined. Exit 1.
    Refused,
    /// The request was malformed or the work could not be done. Exit 2.
    Failed,
    /// The team's settings can't be read, which every command reports alike. Exit 2.
    Misconfigured,
}

#[derive(Clone, Debug)]
pub struct Error {
    pub severity: Severity,
    pub message: String,
    pub hint: Option<String>,
}

impl Error {
    pub fn refused(message: impl Display) -> Self {
        Self::new(Severity::Refused, message)
    }

    pub fn failed(message: impl Display) -> Self {
        Self::new(Severity::Failed, message)
    }

    pub fn misconfigured(message: impl Display) -> Self {
        Self::new(Severity::Misconfigured, message)
    }

    fn new(severity: Severity, message: impl Display) -> Self {
        Self {
            severity,
            message: message.to_string(),
            hint: None,
        }
    }

    /// Adds the next step.
    pub fn hint(mut self, hint: impl Display) -> Self {
        self.hint = Some(hint.to_string());
        self
    }
}

impl Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match &self.hint {
            Some(hint) => write!(f, "{} {hint}", self.message),
            None => f.write_str(&self.message),
        }
    }
}

impl std::error::Error for Error {}

/// Names the path in an I/O error.
pub trait IoContext<T> {
    /// `verb` completes "Cannot … PATH".
    fn on(self, verb: &str, path: impl AsRef<Path>) -> Result<T>;
}

impl<T> IoContext<T> for io::Result<T> {
    fn on(self, verb: &str, path: impl AsRef<Path>) -> Result<T> {
        self.map_err(|cause| {
            let error = Error::failed(format!(
                "Cannot {verb} {}: {cause}.",
                path.as_ref().display()
            ));
            match cause.kind() {
                io::ErrorKind::StorageFull => {
                    error.hint("Free some disk space and run the command again.")
                }
                // Codex's sandbox keeps .git read-only: on Linux by a mount, and on macOS by a denial.
                io::ErrorKind::ReadOnlyFilesystem => error.hint(SANDBOX),
                io::ErrorKind::PermissionDenied if std::env::var_os("CODEX_SANDBOX").is_some() => {
                    error.hint(SANDBOX)
                }
                io::ErrorKind::PermissionDenied => error.hint("Check its owner and permissions."),
                io::ErrorKind::FileTooLarge if verb == "read" => {
                    error.hint("Move some of it to another file.")
                }
                io::ErrorKind::InvalidData => error.hint("Save it as UTF-8."),
                _ => error,
            }
        })
    }
}

/// Turns "no such file" into `None`.
pub fn if_exists<T>(result: io::Result<T>) -> io::Result<Option<T>> {
    match result {
        Err(cause)
            if matches!(
                cause.kind(),
                io::ErrorKind::NotFound | io::ErrorKind::NotADirectory
            ) =>
        {
            Ok(None)
        }
        other => other.map(Some),
    }
}
