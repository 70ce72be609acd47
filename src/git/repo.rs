//! Where a repository is, and what HEAD was when the command started.

use std::path::{Path, PathBuf};
use std::sync::OnceLock;

use super::{Config, Git, Objects, Oid};
use crate::error::{Error, Result};

#[derive(Debug)]
pub struct Repo {
    /// The top of the work tree.
    pub root: PathBuf,
    /// This worktree's git directory.
    pub git_dir: PathBuf,
    /// The git directory that all worktrees share.
    pub common_dir: PathBuf,
    /// The starting directory from `root`: empty, or ending in a slash.
    pub prefix: String,
    /// `None` before the first commit.
    pub head: Option<Oid>,
    objects_dir: PathBuf,
    sha256: bool,
    config: OnceLock<Config>,
}

impl Repo {
    /// The repository around the current directory.
    pub fn discover() -> Result<Self> {
        Self::ask(Git::new(Path::new("."), &[]))
    }

    /// The repository around `directory`, whichever one the environment names.
    pub fn discover_at(directory: &Path) -> Result<Self> {
        Self::ask(Git::new(directory, &[]).elsewhere())
    }

    /// Starting git is most of a quick command's time, so one run answers everything.
    fn ask(git: Git) -> Result<Self> {
        let places = [
            "--show-toplevel",
            "--git-dir",
            "--git-common-dir",
            "--git-path",
            "objects",
            "--show-prefix",
        ];
        let rest = ["--show-object-format", "--verify", "--quiet", "HEAD"];
        let output = git
            .args(["rev-parse", "--path-format=absolute"])
            .args(places)
            .args(rest)
            .output()?;
        let answer = String::from_utf8_lossy(&output.stdout);
        let lines: Vec<&str> = answer.lines().collect();
        let [
            root,
            git_dir,
            common_dir,
            objects_dir,
            prefix,
            format,
            head @ ..,
        ] = lines.as_slice()
        else {
            let cause = String::from_utf8_lossy(&output.stderr);
            return Err(
                if cause.contains("not a git repository") || cause.contains("work tree") {
                    Error::failed("This is not a git repository with a work tree.")
                        .hint("Change to one, or start one with `git init`.")
                } else {
                    Error::failed(format!("Git can't open this repository: {}", cause.trim()))
                },
            );
        };
        Ok(Self {
            root: root.into(),
            git_dir: git_dir.into(),
            common_dir: common_dir.into(),
            prefix: (*prefix).into(),
            head: head.first().and_then(|hex| Oid::parse(hex)),
            objects_dir: objects_dir.into(),
            sha256: *format == "sha256",
            config: OnceLock::new(),
        })
    }

    /// A git command at the top of the work tree.
    pub fn git(&self, args: &[&str]) -> Git {
        Git::new(&self.root, args)
    }

    /// Opens the object database. Each thread needs its own.
    pub fn objects(&self) -> Result<Objects> {
        Objects::open(&self.objects_dir, self.sha256)
    }

    /// The user's git config, read once.
    pub fn config(&self) -> Result<&Config> {
        if let Some(config) = self.config.get() {
            return Ok(config);
        }
        Config::effective(&self.root).map(|config| self.config.get_or_init(|| config))
    }

    /// Our local state, shared by all worktrees.
    pub fn state_dir(&self) -> PathBuf {
        self.common_dir.join("memory")
    }

    /// The work tree that linked worktrees belong to.
    pub fn main_checkout(&self) -> &Path {
        self.common_dir
            .parent()
            .filter(|_| self.common_dir.ends_with(".git"))
            .unwrap_or(&self.root)
    }

    pub fn is_shallow(&self) -> bool {
        self.common_dir.join("shallow").exists()
    }

    pub fn is_partial(&self) -> bool {
        self.config().is_ok_and(|config| {
            config
                .iter()
                .any(|(key, _)| key.ends_with(".promisor") || key == "extensions.partialclone")
        })
    }

    pub fn is_rebasing(&self) -> bool {
        ["rebase-merge", "rebase-apply"]
            .iter()
            .any(|name| self.git_dir.join(name).exists())
    }

    /// The checked-out branch. `None` when HEAD is detached.
    pub fn branch(&self) -> Option<String> {
        self.git(&["symbolic-ref", "--quiet", "--short", "HEAD"])
            .text()
            .ok()
    }

    /// The commit that `revision` names, if it is here.
    pub fn resolve(&self, revision: &str) -> Option<Oid> {
        let git = self.git(&["rev-parse", "--verify", "--quiet", "--end-of-options"]);
        Oid::parse(&git.arg(format!("{revision}^{{commit}}")).text().ok()?)
    }

    /// The major and minor version of the git program.
    pub fn git_version(&self) -> Result<(u32, u32)> {
        let text = self.git(&["version"]).text()?;
        let mut numbers = text.split([' ', '.']).filter_map(|word| word.parse().ok());
        numbers
            .next()
            .zip(numbers.next())
            .ok_or_else(|| Error::failed(format!("Cannot read git's version from `{text}`.")))
    }

    /// The command line of the user's editor.
    pub fn editor(&self) -> Result<String> {
        self.git(&["var", "GIT_EDITOR"]).text()
    }
}
