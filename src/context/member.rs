//! Which repositories are members of which contexts.

use std::collections::BTreeMap;
use std::fs;
use std::path::PathBuf;

use crate::error::{Error, IoContext, Result, if_exists};
use crate::git::Repo;
use crate::store::disk::Lock;
use crate::store::{State, Workspace};

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Location {
    /// A work tree on this machine, by its absolute path. It is read as it is now.
    Clone(String),
    /// An address in `.gitmemory`. Only git opens it, and only when asked to fetch.
    Remote(String),
}

impl Location {
    pub fn as_str(&self) -> &str {
        let (Self::Clone(text) | Self::Remote(text)) = self;
        text
    }

    /// The repository's name, which marks its facts.
    pub fn origin(&self) -> &str {
        let mut parts = self
            .as_str()
            .rsplit(['/', '\\', ':'])
            .map(|part| part.trim_end_matches(".git"));
        parts.find(|part| !part.is_empty()).unwrap_or(self.as_str())
    }
}

#[derive(Clone, Debug)]
pub struct Member {
    pub location: Location,
    /// The contexts that it shares with this repository.
    pub contexts: Vec<String>,
}

/// Every member once, work trees first: where one is also listed by URL, it has the newer facts.
pub fn members(workspace: &Workspace) -> Result<Vec<Member>> {
    let clones = Clones::load(&workspace.repo)?;
    let lists = [
        (&clones.0, Location::Clone as fn(String) -> Location),
        (&workspace.settings.contexts, Location::Remote),
    ];
    let mut members: BTreeMap<Location, Vec<String>> = BTreeMap::new();
    for (contexts, locate) in lists {
        for (context, places) in contexts {
            for place in places {
                members
                    .entry(locate(place.clone()))
                    .or_default()
                    .push(context.clone());
            }
        }
    }
    for contexts in members.values_mut() {
        contexts.dedup();
    }
    Ok(members
        .into_iter()
        .map(|(location, contexts)| Member { location, contexts })
        .collect())
}

/// Each context's work trees. Their paths hold on one machine only, so they are kept in the git directory.
#[derive(Default)]
pub struct Clones(pub BTreeMap<String, Vec<String>>);

impl Clones {
    fn file(repo: &Repo) -> PathBuf {
        State::Contexts.path(repo).join("clones.json")
    }

    pub fn load(repo: &Repo) -> Result<Self> {
        let file = Self::file(repo);
        let Some(json) = if_exists(fs::read_to_string(&file)).on("read", &file)? else {
            return Ok(Self::default());
        };
        serde_json::from_str(&json).map(Self).map_err(|cause| {
            Error::failed(format!("Cannot read {}: {cause}.", file.display()))
                .hint("Delete it, and add the clones again with `git memory context add`.")
        })
    }

    pub fn save(&self, repo: &Repo, lock: &Lock) -> Result<()> {
        lock.write(
            &Self::file(repo),
            serde_json::to_vec_pretty(&self.0).map_err(Error::failed)?,
        )
    }
}
