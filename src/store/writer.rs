//! The one way that facts change: lock, screen, then write.
//!
//! A [`Writer`] collects changes in memory. `block::commit` plans the block from the result and only
//! then has them written, so an error before that changes nothing.

use std::collections::BTreeMap;
use std::fs::{self, File};
use std::path::PathBuf;

use super::disk::Lock;
use super::journal::{Journal, Written};
use super::{Broken, FactFile, Record, Scope, Store, Workspace, duplicates, is_fact_name, ledger};
use crate::error::{Error, IoContext, Result, if_exists};
use crate::fact::screen::{self, Refusal, Wording};
use crate::fact::{self, Document, Draft, Fact, FactId, Identity, Kind, Status};
use crate::limits;

/// What became of a draft.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Added {
    New(FactId),
    /// A live fact or an open proposal already says this.
    Known(FactId),
    /// A person turned the same proposal down before.
    Rejected(FactId),
}

impl Added {
    pub fn id(&self) -> &FactId {
        let (Self::New(id) | Self::Known(id) | Self::Rejected(id)) = self;
        id
    }
}

/// A set of changes. Nothing reaches the disk until [`Writer::write`], so an error changes nothing.
pub struct Writer<'a> {
    workspace: &'a Workspace,
    /// `None` for a preview.
    lock: Option<Lock>,
    store: Store,
    /// Whether a shared fact has changed, and so perhaps the block.
    changes_shared: bool,
    /// The facts that were changed or removed, as they were.
    replaced: Vec<Fact>,
    /// New contents by path. `None` removes the file.
    pending: BTreeMap<String, Option<String>>,
}

impl<'a> Writer<'a> {
    pub fn begin(workspace: &'a Workspace) -> Result<Self> {
        let lock = Lock::take(&workspace.repo)?;
        lock.sweep(&workspace.locate(&workspace.settings.dir)?.join("_"));
        Ok(Self {
            lock: Some(lock),
            ..Self::preview(workspace)?
        })
    }

    /// For a dry run: it takes no lock, so it waits for no one and can't write.
    pub fn preview(workspace: &'a Workspace) -> Result<Self> {
        Ok(Self {
            workspace,
            lock: None,
            store: workspace.store()?,
            changes_shared: false,
            replaced: Vec::new(),
            pending: BTreeMap::new(),
        })
    }

    /// The facts with the changes so far.
    pub fn store(&self) -> &Store {
        &self.store
    }

    /// Screens a draft and adds it, unless it is known already.
    pub fn add(&mut self, draft: &Draft, scope: Scope, wording: Wording) -> Result<Added> {
        let wording = if scope == Scope::Local && wording == Wording::Checked {
            Wording::Personal
        } else {
            wording
        };
        screen::screen(draft.kind, &draft.text, wording)?;
        let content = draft.document().to_string();
        let record = checked(self.path_for(&draft.id, scope), scope, &content)?;
        if let Some(known) = self.known(&record) {
            return Ok(known);
        }
        self.admit(&record)?;
        self.put(record, content)?;
        Ok(Added::New(draft.id.clone()))
    }

    /// Changes every file of a fact. New text is screened.
    pub fn update(
        &mut self,
        id: &FactId,
        wording: Wording,
        change: impl Fn(&mut Document),
    ) -> Result<()> {
        let old = self.writable(id)?.clone();
        self.rewrite(&old, old.scope, wording, change)
    }

    /// Changes a local fact and moves it to the store, screening its text as a new one.
    pub fn share(
        &mut self,
        id: &FactId,
        wording: Wording,
        change: impl Fn(&mut Document),
    ) -> Result<()> {
        let old = self.writable(id)?.clone();
        self.rewrite(&old, Scope::Shared, wording, change)
    }

    fn rewrite(
        &mut self,
        old: &Record,
        scope: Scope,
        wording: Wording,
        change: impl Fn(&mut Document),
    ) -> Result<()> {
        let moves = scope != old.scope;
        let mut files = Vec::new();
        for path in &old.paths {
            let source = self.content(path)?;
            let mut document = Document::parse(&source).ok().flatten().ok_or_else(|| {
                Error::failed(format!("{path} changed while this command ran."))
                    .hint("Run it again.")
            })?;
            change(&mut document);
            let content = document.to_string();
            let path = if moves {
                self.path_for(&old.fact.id, scope)
            } else {
                path.clone()
            };
            files.push((checked(path, scope, &content)?, content));
        }
        let Some(mut new) = files.first().map(|(record, _)| record.clone()) else {
            return Ok(());
        };
        new.paths = files
            .iter()
            .map(|(record, _)| record.paths[0].clone())
            .collect();

        let (was, is) = (&old.fact, &new.fact);
        let wording = if scope == Scope::Local && wording == Wording::Checked {
            Wording::Personal
        } else {
            wording
        };
        let escapes_wording = |kind| matches!(kind, Kind::Question | Kind::Overview);
        match is.text.strip_prefix(&was.text) {
            Some(added) if !moves && (is.kind == was.kind || !escapes_wording(was.kind)) => {
                screen::screen_addition(is.kind, added, wording)?
            }
            _ => screen::screen(is.kind, &is.text, wording)?,
        }
        // Someone may have recorded the same thing since a proposal was made.
        let is_accepted_now = was.status != Status::Accepted && is.status == Status::Accepted;
        let is_news = moves || is_accepted_now || !fact::same_text(&is.text, &was.text);
        if is_news && let Some(known) = self.known(&new) {
            return Err(Error::refused(format!(
                "That is already known, as {}",
                known.id().short()
            ))
            .hint(format!(
                "Keep one: `git memory rm {}` removes this one.",
                was.id.argument()
            )));
        }
        if moves || (is.kind, is.status) != (was.kind, was.status) {
            self.admit(&new)?;
        }
        self.take_out(old);
        self.pending.extend(
            files
                .into_iter()
                .map(|(mut record, content)| (record.paths.remove(0), Some(content))),
        );
        self.store.records.push(new);
        self.store.link();
        Ok(())
    }

    /// Removes every file of a fact.
    pub fn remove(&mut self, id: &FactId) -> Result<()> {
        let old = self.writable(id)?.clone();
        self.take_out(&old);
        self.store.link();
        Ok(())
    }

    /// Keeps one file of a fact that has several.
    pub fn fold(&mut self, id: &FactId) -> Result<()> {
        let mut record = self.writable(id)?.clone();
        let content = self.content(&record.paths[0])?;
        self.take_out(&record);
        record.paths.truncate(1);
        self.put(record, content)
    }

    /// Enters a fact in the ledger, after the facts are written.
    pub fn enter_in_ledger(&mut self, identity: &Identity) {
        self.pending.insert(
            ledger::path(&self.workspace.settings, identity),
            Some(String::new()),
        );
    }

    pub fn strike_from_ledger(&mut self, identity: &Identity) {
        self.pending
            .insert(ledger::path(&self.workspace.settings, identity), None);
    }

    pub fn workspace(&self) -> &'a Workspace {
        self.workspace
    }

    pub fn changes_shared(&self) -> bool {
        self.changes_shared
    }

    /// The facts that were changed or removed, as they were.
    pub fn replaced(&self) -> &[Fact] {
        &self.replaced
    }

    /// What [`Writer::write`] is about to do.
    pub fn journal(&self) -> Result<Journal> {
        let mut journal = Journal::new();
        for (path, after) in &self.pending {
            journal.push(Written {
                path: path.clone(),
                before: self.on_disk(path)?,
                after: after.clone(),
            });
        }
        Ok(journal)
    }

    /// Puts back the bytes that an earlier change replaced, unless someone has written since.
    pub fn take_back(&mut self, journal: &Journal) -> Result<()> {
        for Written { path, after, .. } in journal {
            if self.on_disk(path)? != *after {
                return Err(Error::refused(format!(
                    "{path} has changed since, so nothing was undone."
                )));
            }
        }
        let is_touched =
            |record: &&Record| journal.iter().any(|file| record.paths.contains(&file.path));
        let touched: Vec<Record> = self
            .store
            .records
            .iter()
            .filter(is_touched)
            .cloned()
            .collect();
        for record in &touched {
            self.take_out(record);
        }
        // A twin that the change left alone must not be removed with its record.
        self.pending.clear();
        let mut facts = Vec::new();
        for Written { path, before, .. } in journal {
            self.pending.insert(path.clone(), before.clone());
            let scope = match super::fact_folder(path) {
                Some(folder) if folder == self.workspace.settings.dir => Scope::Shared,
                Some(folder) if self.workspace.local_dir().as_os_str() == folder => Scope::Local,
                _ => continue,
            };
            self.changes_shared |= scope == Scope::Shared;
            if let Some(content) = before {
                facts.push(FactFile::new(path.clone(), scope, Ok::<_, Error>(content)));
            }
        }
        self.store.extend(facts);
        Ok(())
    }

    fn on_disk(&self, path: &str) -> Result<Option<String>> {
        if_exists(fs::read_to_string(self.place(path)?)).on("read", path)
    }

    /// Writes the changes, and hands the lock on for the block. Use `block::commit`.
    pub fn write(mut self) -> Result<Lock> {
        let lock = self.lock.take().expect("a preview is never written");
        let mut steps = Vec::new();
        for (path, content) in &self.pending {
            let is_bookkeeping = !is_fact_name(crate::path::file_name(path));
            steps.push((
                content.is_none(),
                is_bookkeeping,
                self.place(path)?,
                content,
            ));
        }
        // In this order, being killed between two steps can repeat a fact but never lose one.
        steps.sort();
        for (_, _, place, content) in steps {
            match content {
                Some(content) => lock.write(&place, content)?,
                None => lock.remove(&place)?,
            }
        }
        Ok(lock)
    }

    fn put(&mut self, record: Record, content: String) -> Result<()> {
        self.changes_shared |= record.scope == Scope::Shared;
        self.pending.insert(record.paths[0].clone(), Some(content));
        let relinks = !record.fact.supersedes.is_empty();
        self.store.records.push(record);
        if relinks {
            self.store.link();
        }
        Store::admit(self.store.records.len(), &self.workspace.settings.dir)
    }

    fn take_out(&mut self, old: &Record) {
        self.changes_shared |= old.scope == Scope::Shared;
        self.replaced.push(old.fact.clone());
        self.pending
            .extend(old.paths.iter().map(|path| (path.clone(), None)));
        self.store
            .records
            .retain(|record| record.paths != old.paths);
    }

    fn known(&self, new: &Record) -> Option<Added> {
        let other = &duplicates::already_said(self.store.records.iter(), new)?.fact;
        Some(match other.status {
            Status::Rejected => Added::Rejected(other.id.clone()),
            Status::Accepted | Status::Proposed => Added::Known(other.id.clone()),
        })
    }

    /// Checks that the store can take `new`.
    fn admit(&mut self, new: &Record) -> Result<()> {
        if new.scope != Scope::Shared {
            return Ok(());
        }
        ensure_not_source(self.workspace, &self.store)?;
        self.changes_shared = true;
        let fact = &new.fact;
        let is_rival = |other: &&Record| {
            (other.scope, other.fact.kind) == (Scope::Shared, Kind::Overview)
                && other.fact.id != fact.id
                && !fact.names_as_superseded(&other.fact.id)
        };
        match (fact.kind == Kind::Overview && new.is_live())
            .then(|| self.store.live().find(is_rival))
            .flatten()
        {
            Some(rival) => Err(
                Error::refused("This repository has an overview already.").hint(format!(
                    "Change it with `git memory edit {0}`, or replace it with `--supersedes {0}`.",
                    rival.fact.id.argument()
                )),
            ),
            None => Ok(()),
        }
    }

    fn writable(&self, id: &FactId) -> Result<&Record> {
        let record = self.store.find(id.as_str())?;
        if record
            .paths
            .iter()
            .any(|path| self.workspace.is_absent(path))
        {
            return Err(Error::refused(format!(
                "{} is outside this sparse checkout.",
                record.paths[0]
            ))
            .hint(format!(
                "Run `git sparse-checkout add {}` first.",
                crate::text::shell_word(&self.workspace.settings.dir)
            )));
        }
        Ok(record)
    }

    fn path_for(&self, id: &FactId, scope: Scope) -> String {
        match scope {
            Scope::Local => format!("{}/{id}.md", self.workspace.local_dir().to_string_lossy()),
            Scope::Shared | Scope::Context => self.workspace.settings.in_store(&format!("{id}.md")),
        }
    }

    fn place(&self, path: &str) -> Result<PathBuf> {
        let place = PathBuf::from(path);
        if place.starts_with(self.workspace.local_dir()) {
            Ok(place)
        } else {
            self.workspace.locate(path)
        }
    }

    fn content(&self, path: &str) -> Result<String> {
        match self.pending.get(path) {
            Some(Some(content)) => Ok(content.clone()),
            _ => File::open(self.place(path)?)
                .and_then(|file| limits::FACT_FILE.read(file))
                .on("read", path),
        }
    }
}

/// The record that `content` will be read as, if it may be written at all.
fn checked(path: String, scope: Scope, content: &str) -> Result<Record> {
    if limits::FACT_FILE.admit(content.len()).is_err() {
        return Err(
            Error::refused(format!("The fact is past {}.", limits::FACT_FILE))
                .hint("Keep the long form in a document, and cite it with `--source file:PATH`."),
        );
    }
    // Sources and tags can carry a credential too.
    if let Some((name, _)) = fact::find_credential(content) {
        return Err(Refusal::Credential(name).into());
    }
    let FactFile { path, parsed, .. } = FactFile::new(path, scope, Ok::<_, Error>(content));
    let fact: Fact = match parsed {
        Ok(Some(fact)) => fact,
        Ok(None) => return Err(Error::failed(format!("{path} would have no front matter."))),
        Err(fault) => {
            return Err(Error::refused(Broken {
                path,
                line: fault.line,
                cause: fault.cause,
            }));
        }
    };
    Ok(Record {
        fact,
        scope,
        paths: vec![path],
        superseded_by: Vec::new(),
        origin: None,
    })
}

/// Refuses to start a store in a folder that holds something else.
pub fn ensure_not_source(workspace: &Workspace, store: &Store) -> Result<()> {
    let dir = &workspace.settings.dir;
    if store
        .records
        .iter()
        .any(|record| record.scope == Scope::Shared)
    {
        return Ok(());
    }
    let place = workspace.locate(dir)?;
    let is_foreign = |entry: &fs::DirEntry| {
        let name = entry.file_name().to_string_lossy().into_owned();
        !name.starts_with('.') && !is_fact_name(&name)
    };
    if place.is_file()
        || fs::read_dir(&place)
            .into_iter()
            .flatten()
            .flatten()
            .any(|entry| is_foreign(&entry))
    {
        return Err(Error::refused(format!("{dir} already holds files that are not facts."))
            .hint("Choose another folder for the store: `git config -f .gitmemory memory.dir .memory`."));
    }
    Ok(())
}
