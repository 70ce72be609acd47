//! The last copy of what a member shares. It holds nothing else of that repository.

use std::fs;
use std::path::PathBuf;

use serde::{Deserialize, Serialize};

use super::{Location, Member};
use crate::error::{self, Error, IoContext, Result};
use crate::fact::{self, Fact};
use crate::git::Repo;
use crate::store::{self, FactFile, Record, Scope, State, Store};

#[derive(Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct LastCopy {
    /// The commit that it was taken from, for a remote.
    pub commit: Option<String>,
    /// The contexts that it was taken for.
    pub contexts: Vec<String>,
    /// The path and content of each fact's file.
    files: Vec<(String, String)>,
}

impl LastCopy {
    /// Takes the attached facts from a member's whole store.
    ///
    /// Only the whole store shows which are live, since a successor need not be attached itself.
    pub fn take(
        member: &Member,
        store: &Store,
        content: impl Fn(&str) -> Result<Option<String>>,
    ) -> Result<Self> {
        let mut files = Vec::new();
        for Record {
            fact, scope, paths, ..
        } in store.live()
        {
            if *scope == Scope::Shared
                && is_attached(fact, member)
                && let Some(content) = content(&paths[0])?
            {
                files.push((paths[0].clone(), content));
            }
        }
        Ok(Self {
            commit: None,
            contexts: member.contexts.clone(),
            files,
        })
    }

    /// The facts, read-only and marked with their origin.
    pub fn records(&self, member: &Member) -> Vec<Record> {
        let origin = member.location.origin();
        let record = |(path, content): &(String, String)| {
            let file = FactFile::new(path.clone(), Scope::Context, Ok::<_, Error>(content));
            let fact = file
                .parsed
                .ok()
                .flatten()
                .filter(|fact| is_attached(fact, member))?;
            Some(Record {
                origin: Some(origin.into()),
                ..Record::new(fact, Scope::Context, format!("{origin}:{path}"))
            })
        };
        self.files.iter().filter_map(record).collect()
    }

    /// Released versions named their copies like this, so the seed can't change.
    fn file(repo: &Repo, location: &Location) -> PathBuf {
        let sort = match location {
            Location::Clone(_) => "Clone",
            Location::Remote(_) => "Remote",
        };
        let seed = format!("{sort}({})", serde_json::Value::from(location.as_str()));
        State::Contexts
            .path(repo)
            .join(format!("{}.json", fact::digest(&seed)))
    }

    /// A damaged copy is the same as none: the next fetch replaces it.
    pub fn load(repo: &Repo, location: &Location) -> Option<Self> {
        serde_json::from_slice(&fs::read(Self::file(repo, location)).ok()?).ok()
    }

    pub fn save(&self, repo: &Repo, location: &Location) -> Result<()> {
        let file = Self::file(repo, location);
        store::replace_unlocked(&file, &serde_json::to_vec(self).map_err(Error::failed)?)
            .on("write", &file)
    }

    pub fn discard(repo: &Repo, location: &Location) -> Result<()> {
        let file = Self::file(repo, location);
        error::if_exists(fs::remove_file(&file))
            .map(drop)
            .on("remove", &file)
    }
}

fn is_attached(fact: &Fact, member: &Member) -> bool {
    fact.contexts.iter().any(|own| {
        member
            .contexts
            .iter()
            .any(|shared| shared.eq_ignore_ascii_case(own))
    })
}
