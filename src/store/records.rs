//! A set of facts in memory: which files are one fact, which facts are live, and what an id means.

use std::fmt::{self, Display};

use rustc_hash::FxHashMap;
use serde::Serialize;

use crate::error::{Error, Result};
use crate::fact::{self, Fact, FactId, Identity, ParseError, Status};
use crate::{limits, text};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Scope {
    /// In the store, for everyone.
    Shared,
    /// In the git directory, for this clone.
    Local,
    /// From another repository of a context, and read-only here.
    Context,
}

/// A file that should be a fact and can't be read as one.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct Broken {
    pub path: String,
    pub line: usize,
    pub cause: String,
}

impl Display for Broken {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}:{}: {}", self.path, self.line, self.cause)
    }
}

/// One file of a store, parsed. `Ok(None)` is Markdown that is not a fact.
pub struct FactFile {
    pub path: String,
    pub scope: Scope,
    pub parsed: Result<Option<Fact>, ParseError>,
}

impl FactFile {
    /// `content` is the file's text, or why there is none.
    pub fn new(path: String, scope: Scope, content: Result<&str, impl Display>) -> Self {
        let parsed = content
            .map_err(|cause| ParseError::new(1, cause))
            .and_then(|content| Fact::parse(content, stem(&path)));
        Self {
            path,
            scope,
            parsed,
        }
    }
}

pub fn is_fact_name(name: &str) -> bool {
    !name.starts_with('.')
        && name
            .rsplit_once('.')
            .is_some_and(|(_, extension)| extension.eq_ignore_ascii_case("md"))
}

/// The folder that `path` is in, if it has a fact's name.
pub fn fact_folder(path: &str) -> Option<&str> {
    path.rsplit_once('/')
        .filter(|(_, name)| is_fact_name(name))
        .map(|(folder, _)| folder)
}

fn stem(path: &str) -> &str {
    let name = path.rsplit(['/', '\\']).next().unwrap_or(path);
    name.rsplit_once('.').map_or(name, |(stem, _)| stem)
}

/// A fact with its place in the store. Serialises as the JSON that commands print.
#[derive(Clone, Debug, Serialize)]
pub struct Record {
    #[serde(flatten)]
    pub fact: Fact,
    pub scope: Scope,
    /// From the top of the work tree; absolute for a local fact. A squash can leave two.
    pub paths: Vec<String>,
    pub superseded_by: Vec<FactId>,
    /// The repository that a context's fact comes from.
    pub origin: Option<String>,
}

impl Record {
    /// Accepted and not replaced.
    pub fn is_live(&self) -> bool {
        self.fact.status == Status::Accepted && self.superseded_by.is_empty()
    }
}

#[derive(Clone, Debug, Default)]
pub struct Store {
    /// Oldest first.
    pub records: Vec<Record>,
    pub broken: Vec<Broken>,
}

/// Freeing a large store takes a tenth of a command's time, and most commands exit before a thread has done it.
impl Drop for Store {
    fn drop(&mut self) {
        const LARGE: usize = 2000;
        if self.records.len() > LARGE {
            let records = std::mem::take(&mut self.records);
            let _ = std::thread::Builder::new().spawn(move || drop(records));
        }
    }
}

impl Store {
    pub fn new(files: Vec<FactFile>) -> Self {
        let mut store = Self {
            records: Vec::with_capacity(files.len()),
            broken: Vec::new(),
        };
        store.extend(files);
        store
    }

    pub fn extend(&mut self, files: Vec<FactFile>) {
        for FactFile {
            path,
            scope,
            parsed,
        } in files
        {
            match parsed {
                Ok(Some(fact)) => self.records.push(Record {
                    fact,
                    scope,
                    paths: vec![path],
                    superseded_by: Vec::new(),
                    origin: None,
                }),
                Ok(None) => {}
                Err(ParseError { line, cause }) => self.broken.push(Broken { path, line, cause }),
            }
        }
        self.broken.sort_by(|one, other| one.path.cmp(&other.path));
        let order = |record: &Record| (record.fact.at, record.scope);
        self.records.sort_by(|one, other| {
            order(one)
                .cmp(&order(other))
                .then_with(|| one.paths.cmp(&other.paths))
        });
        self.join_twins();
        self.link();
    }

    /// Makes one record of files with one identity. The text that changed last stands for them.
    fn join_twins(&mut self) {
        let mut first = FxHashMap::with_capacity_and_hasher(self.records.len(), Default::default());
        let keys = self.records.iter().map(|record| {
            (
                record.scope,
                record.origin.as_deref(),
                record.fact.id.identity(),
            )
        });
        let twins: Vec<(usize, usize)> = keys
            .enumerate()
            .map(|(at, key)| (*first.entry(key).or_insert(at), at))
            .filter(|(kept, at)| kept != at)
            .collect();
        for (kept, twin) in twins.into_iter().rev() {
            let twin = self.records.remove(twin);
            let kept = &mut self.records[kept];
            let is_named = |record: &Record| stem(&record.paths[0]) == record.fact.id.as_str();
            if twin.fact.id == kept.fact.id && !fact::same_text(&twin.fact.text, &kept.fact.text) {
                // Someone copied a file to start a new fact from it. Joining them would hide one text.
                let copy = if is_named(&twin) {
                    std::mem::replace(kept, twin)
                } else {
                    twin
                };
                let cause = format!(
                    "it has the id of {} but another text; delete its `id:` line",
                    kept.paths[0]
                );
                self.broken
                    .extend(copy.paths.into_iter().map(|path| Broken {
                        path,
                        line: 1,
                        cause: cause.clone(),
                    }));
            } else if twin.fact.updated > kept.fact.updated {
                kept.fact = twin.fact;
                kept.paths.splice(0..0, twin.paths);
            } else {
                kept.paths.extend(twin.paths);
            }
        }
    }

    /// Works out `superseded_by` again.
    pub fn link(&mut self) {
        let successors = fact::successors(
            &self
                .records
                .iter()
                .map(|record| &record.fact)
                .collect::<Vec<_>>(),
        );
        for record in &mut self.records {
            record.superseded_by.clear();
        }
        for (old, new) in successors {
            // What one clone keeps to itself can't retire a fact of the team's.
            let counts =
                |new: &&Record| new.scope == Scope::Shared || new.scope == self.records[old].scope;
            let ids = new
                .iter()
                .map(|&at| &self.records[at])
                .filter(counts)
                .map(|new| new.fact.id.clone())
                .collect();
            self.records[old].superseded_by = ids;
        }
    }

    /// Every fact, whatever its standing.
    pub fn facts(&self) -> impl Iterator<Item = &Fact> {
        self.records.iter().map(|record| &record.fact)
    }

    pub fn live(&self) -> impl DoubleEndedIterator<Item = &Record> {
        self.records.iter().filter(|record| record.is_live())
    }

    /// The live facts that are the team's and for no one agent. The block is made of these.
    pub fn for_everyone(&self) -> impl Iterator<Item = &Record> {
        self.live()
            .filter(|record| record.scope == Scope::Shared && record.fact.agent.is_none())
    }

    /// The overview that the block shows.
    pub fn overview(&self) -> Option<&Record> {
        let overview = fact::overview(self.for_everyone().map(|record| &record.fact))?;
        self.for_everyone()
            .find(|record| record.fact.id == overview.id)
    }

    pub fn by_identity(&self, identity: &Identity) -> Option<&Record> {
        self.records
            .iter()
            .find(|record| record.fact.id.identity() == *identity)
    }

    /// The fact that an id argument means: any unique prefix of its id or hex part, or its file.
    pub fn find(&self, argument: &str) -> Result<&Record> {
        let wanted = argument.trim().trim_start_matches("id:");
        let wanted = if is_fact_name(wanted.rsplit('/').next().unwrap_or(wanted)) {
            stem(wanted)
        } else {
            wanted
        };
        let names = |record: &Record| {
            record
                .paths
                .iter()
                .map(|path| stem(path))
                .any(|name| name == wanted)
        };
        let file_has_prefix =
            |path: &String| FactId::parse(stem(path)).is_some_and(|id| id.has_prefix(wanted));
        let mut matches: Vec<&Record> = self
            .records
            .iter()
            .filter(|record| record.fact.id.as_str() == wanted || names(record))
            .collect();
        if matches.is_empty() && !wanted.is_empty() {
            let has_prefix = |record: &&Record| {
                record.fact.id.has_prefix(wanted) || record.paths.iter().any(file_has_prefix)
            };
            matches = self.records.iter().filter(has_prefix).collect();
        }
        // An interrupted move between scopes leaves the same fact in both.
        matches.dedup_by_key(|record| record.fact.id.identity());
        match matches.as_slice() {
            [record] => Ok(record),
            [] => Err(
                match self
                    .broken
                    .iter()
                    .find(|broken| !wanted.is_empty() && file_has_prefix(&broken.path))
                {
                    Some(broken) => {
                        Error::failed(broken).hint("Mend that file in an editor, or delete it.")
                    }
                    None => Error::refused(format!("No fact has the id `{argument}`."))
                        .hint("`git memory ls --all` lists them."),
                },
            ),
            several => {
                let line = |record: &&Record| {
                    format!(
                        "\n  {}  {}",
                        record.fact.id,
                        text::clip(&record.fact.text, 50)
                    )
                };
                let listed: String = several.iter().take(5).map(line).collect();
                Err(Error::refused(format!(
                    "The id `{argument}` is ambiguous: it matches {} facts.{listed}",
                    several.len()
                ))
                .hint("Give more of the id."))
            }
        }
    }

    /// Refuses a store that is too large before any of it is read.
    pub fn admit(count: usize, dir: &str) -> Result<()> {
        if count > limits::STORE_FACTS {
            return Err(Error::refused(format!(
                "{dir} is past the limit of 100,000 facts for a store."
            ))
            .hint("Delete the files of facts that no longer matter."));
        }
        Ok(())
    }
}
