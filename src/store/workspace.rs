//! The work tree of a repository, with its settings and facts.

use std::collections::BTreeMap;
use std::fs::{self, File};
use std::path::{Path, PathBuf};

use super::snapshot::read_blob;
use super::{FactFile, Scope, State, Store, fact_folder, is_fact_name};
use crate::config::{self, Settings};
use crate::error::{Error, IoContext, Result, if_exists};
use crate::fact::Fact;
use crate::git::{self, Entry, Repo, Unreadable, WorkTree};
use crate::limits::{self, Limit};
use crate::path::TreePath;

/// Below this many files, starting a thread costs more than it saves.
const FILES_PER_THREAD: usize = 200;

pub struct Workspace {
    pub repo: Repo,
    /// The top of the work tree.
    pub root: PathBuf,
    /// The starting directory from `root`: empty, or ending in a slash.
    pub prefix: String,
    pub settings: Settings,
    /// Our files that are tracked but left out of a sparse checkout.
    absent: BTreeMap<String, Entry>,
}

impl Workspace {
    /// The workspace around the current directory.
    pub fn open() -> Result<Self> {
        Self::of(Repo::discover()?)
    }

    pub fn of(repo: Repo) -> Result<Self> {
        let WorkTree { root, prefix } = repo.work_tree.clone().ok_or_else(git::no_work_tree)?;
        let mut workspace = Self {
            repo,
            root,
            prefix,
            settings: Settings::default(),
            absent: BTreeMap::new(),
        };
        workspace.note_absent(&[config::FILE])?;
        let content = match workspace.absent.get(config::FILE) {
            Some(entry) => Some(
                read_blob(&workspace.repo.objects()?, *entry, limits::MAP_FILE)?
                    .on("read", config::FILE)?,
            ),
            None => workspace.read(config::FILE, limits::MAP_FILE)?,
        };
        if let Some(content) = content {
            workspace.settings = Settings::parse(&workspace.repo, &content)?;
        }
        let settings = workspace.settings.clone();
        workspace.note_absent(&[settings.map_names(), vec![&settings.dir]].concat())?;
        Ok(workspace)
    }

    fn note_absent(&mut self, paths: &[&str]) -> Result<()> {
        if self.repo.git_dir.join("info/sparse-checkout").exists() {
            let skipped = self
                .repo
                .index_entries(paths)?
                .into_iter()
                .filter(|entry| entry.skipped);
            let absent = skipped.filter(|entry| !self.root.join(&entry.path).exists());
            self.absent
                .extend(absent.map(|entry| (entry.path, entry.entry)));
        }
        Ok(())
    }

    /// Whether a sparse checkout leaves `path` out.
    pub fn is_absent(&self, path: &str) -> bool {
        self.absent.contains_key(path)
    }

    /// The command that brings the store into a sparse checkout which leaves it out.
    pub fn widening(&self) -> Option<String> {
        let dir = &self.settings.dir;
        self.absent_facts()
            .next()
            .map(|_| format!("git sparse-checkout add {}", crate::text::shell_word(dir)))
    }

    pub fn has_store(&self) -> bool {
        self.root.join(&self.settings.dir).is_dir() || self.absent_facts().next().is_some()
    }

    /// Where this clone's own facts are.
    pub fn local_dir(&self) -> PathBuf {
        State::LocalFacts.path(&self.repo)
    }

    /// The real place of a path in the work tree. Refuses one that a link leads elsewhere.
    pub fn locate(&self, path: &str) -> Result<PathBuf> {
        let full = self.root.join(path);
        let is_link = |step: &Path| {
            step.symlink_metadata()
                .is_ok_and(|found| found.is_symlink())
        };
        if !full
            .ancestors()
            .take_while(|step| *step != self.root)
            .any(is_link)
        {
            return Ok(full);
        }
        let existing = full
            .ancestors()
            .find(|step| step.symlink_metadata().is_ok())
            .unwrap_or(&full);
        let real = existing
            .canonicalize()
            .ok()
            .zip(full.strip_prefix(existing).ok());
        let real = real.map(|(real, rest)| {
            real.components()
                .chain(rest.components())
                .collect::<PathBuf>()
        });
        real.filter(|real| self.inside(real).is_some())
            .ok_or_else(|| {
                Error::failed(format!(
                    "{path} is a link that leads out of the work tree, or lies behind one."
                ))
                .hint("Replace the link with a real file or folder.")
            })
    }

    /// An absolute path as git names it, if it is in the work tree.
    pub fn inside(&self, path: &Path) -> Option<TreePath> {
        let relative = match path.strip_prefix(&self.root) {
            Ok(relative) => relative.to_owned(),
            Err(_) => path
                .canonicalize()
                .ok()?
                .strip_prefix(self.root.canonicalize().ok()?)
                .ok()?
                .to_owned(),
        };
        TreePath::join("", &relative.to_string_lossy())
    }

    /// A path that the user typed, as git names it.
    pub fn typed_path(&self, typed: &str) -> Result<TreePath> {
        let as_typed = if Path::new(typed).is_absolute() {
            self.inside(Path::new(typed))
        } else {
            TreePath::join(&self.prefix, typed)
        };
        let exists = |path: &TreePath| {
            self.root
                .join(crate::fact::source::without_line(path))
                .exists()
        };
        // Agents give paths from the top wherever they stand.
        let path = match (as_typed, TreePath::join("", typed)) {
            (Some(path), _) if exists(&path) => Some(path),
            (_, Some(from_top)) if exists(&from_top) => Some(from_top),
            (path, _) => path,
        };
        path.ok_or_else(|| {
            Error::refused(format!("{typed} is outside the work tree."))
                .hint("Give a path inside this repository.")
        })
    }

    /// The text of a file in the work tree, if there is one.
    pub fn read(&self, path: &str, limit: Limit) -> Result<Option<String>> {
        if_exists(File::open(self.locate(path)?).and_then(|file| limit.read(file))).on("read", path)
    }

    /// The shared and the local facts, as the files are now.
    pub fn store(&self) -> Result<Store> {
        let mut files = read_directory(
            &self.locate(&self.settings.dir)?,
            &self.settings.dir,
            Scope::Shared,
        )?;
        if self.absent_facts().next().is_some() {
            let objects = self.repo.objects()?;
            for (path, entry) in self.absent_facts() {
                let content = read_blob(&objects, *entry, limits::FACT_FILE).map_err(
                    |unreadable| match (unreadable, self.widening()) {
                        (Unreadable::Absent(_), Some(command)) => Error::failed(format!(
                            "This partial clone has not fetched {path}, which it leaves out."
                        ))
                        .hint(format!("Run `{command}`.")),
                        _ => unreadable.into(),
                    },
                )?;
                files.push(FactFile::new(
                    path.clone(),
                    Scope::Shared,
                    content.as_deref(),
                ));
            }
        }
        files.extend(read_directory(
            &self.local_dir(),
            &self.local_dir().to_string_lossy(),
            Scope::Local,
        )?);
        Ok(Store::new(files))
    }

    /// Tracked facts in subfolders of the store, where no command reads them.
    pub fn misplaced_facts(&self) -> Result<Vec<String>> {
        let dir = &self.settings.dir;
        let is_nested = |path: &String| fact_folder(path).is_some_and(|folder| folder != dir);
        let holds_fact = |path: &String| {
            let content = self.read(path, limits::FACT_FILE).ok().flatten();
            content.is_some_and(|content| matches!(Fact::parse(&content, "misplaced"), Ok(Some(_))))
        };
        let tracked = self
            .repo
            .index_entries(&[dir])?
            .into_iter()
            .map(|entry| entry.path);
        Ok(tracked.filter(is_nested).filter(holds_fact).collect())
    }

    fn absent_facts(&self) -> impl Iterator<Item = (&String, &Entry)> {
        self.absent
            .iter()
            .filter(|(path, _)| fact_folder(path) == Some(&self.settings.dir))
    }
}

/// Reads every fact in `directory`, whose paths are to be shown under `shown`.
///
/// There is no index to go out of date: reading small files costs about what checking them would.
fn read_directory(directory: &Path, shown: &str, scope: Scope) -> Result<Vec<FactFile>> {
    let mut names = Vec::new();
    for entry in if_exists(fs::read_dir(directory))
        .on("read", shown)?
        .into_iter()
        .flatten()
    {
        let entry = entry.on("read", shown)?;
        let (name, kind) = (entry.file_name(), entry.file_type().on("read", shown)?);
        if is_fact_name(&name.to_string_lossy()) && !kind.is_dir() {
            names.push((name, kind.is_file()));
            // The README is not a fact.
            Store::admit(names.len() - 1, shown)?;
        }
    }
    names.sort_unstable();
    let read = |names: &[(std::ffi::OsString, bool)]| {
        let files = names.iter().filter_map(|(name, is_file)| {
            let content = if *is_file {
                // Another process may remove a fact while we read.
                if_exists(
                    File::open(directory.join(name)).and_then(|file| limits::FACT_FILE.read(file)),
                )
                .transpose()?
            } else {
                Err(std::io::Error::other(super::snapshot::NOT_A_FILE))
            };
            Some(FactFile::new(
                format!("{shown}/{}", name.to_string_lossy()),
                scope,
                content.as_deref(),
            ))
        });
        let mut read = Vec::with_capacity(names.len());
        read.extend(files);
        read
    };
    Ok(crate::parallel::chunks(&names, FILES_PER_THREAD, read))
}
