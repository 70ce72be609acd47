//! Which facts a listing or a search is about.

use crate::fact::{Kind, Status};
use crate::store::{Record, Scope};

/// A value of `--scope`.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum ScopeFilter {
    All,
    Is(Scope),
    /// A context's name, an agent's slug, or the repository that a fact comes from.
    Named(String),
}

impl From<&str> for ScopeFilter {
    fn from(word: &str) -> Self {
        match word.to_ascii_lowercase().as_str() {
            "all" => Self::All,
            "shared" | "repo" => Self::Is(Scope::Shared),
            "local" => Self::Is(Scope::Local),
            "context" => Self::Is(Scope::Context),
            _ => Self::Named(
                word.trim_start_matches("context:")
                    .trim_start_matches("agent:")
                    .into(),
            ),
        }
    }
}

/// A fact passes if it meets one value of each field that has any.
#[derive(Clone, Debug, Default)]
pub struct Filter {
    pub kinds: Vec<Kind>,
    pub tags: Vec<String>,
    /// With none, only live facts pass, unless `all` is set.
    pub statuses: Vec<Status>,
    pub authors: Vec<String>,
    /// From the top of the work tree.
    pub files: Vec<String>,
    pub scopes: Vec<ScopeFilter>,
    /// Lets superseded, proposed and rejected facts pass.
    pub all: bool,
}

impl Filter {
    pub fn admits(&self, record: &Record) -> bool {
        fn any<T>(values: &[T], test: impl Fn(&T) -> bool) -> bool {
            values.is_empty() || values.iter().any(test)
        }
        let fact = &record.fact;
        let in_scope = |scope: &ScopeFilter| match scope {
            ScopeFilter::All => true,
            ScopeFilter::Is(scope) => record.scope == *scope,
            ScopeFilter::Named(name) => fact
                .contexts
                .iter()
                .chain(&fact.agent)
                .chain(&record.origin)
                .any(|own| own.eq_ignore_ascii_case(name)),
        };
        (self.all
            || (record.superseded_by.is_empty()
                && (fact.status == Status::Accepted || !self.statuses.is_empty())))
            && any(&self.statuses, |status| fact.status == *status)
            && any(&self.kinds, |kind| fact.kind == *kind)
            && any(&self.tags, |tag| fact.has_tag(tag))
            && any(&self.authors, |name| {
                let mut names = std::iter::once(&fact.by).chain(&fact.via);
                names.any(|own| own.to_lowercase().contains(&name.to_lowercase()))
            })
            && any(&self.files, |path| path.is_empty() || fact.cites(path))
            && any(&self.scopes, in_scope)
    }
}
