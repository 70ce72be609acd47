//! `add` and `propose`: record a new fact.

use super::map::MapReport;
use super::writer::{Added, Writer};
use crate::error::{Error, Result};
use crate::fact::screen::Wording;
use crate::fact::source::WILDCARDS;
use crate::fact::{Draft, Kind, MACHINE, Source, Status, split_list};
use crate::store::{Scope, Workspace};
use crate::time::Timestamp;
use crate::{config, text};

/// A new fact as someone asked for it.
#[derive(Clone, Debug)]
pub struct Request {
    pub kind: Kind,
    pub text: String,
    pub tags: Vec<String>,
    pub sources: Vec<String>,
    /// Id arguments.
    pub supersedes: Vec<String>,
    pub pinned: bool,
    pub agent: Option<String>,
    pub contexts: Vec<String>,
    pub scope: Scope,
    /// `Accepted` for a person's fact, `Proposed` for a machine's.
    pub status: Status,
    pub wording: Wording,
}

impl Request {
    pub fn new(kind: Kind, text: String) -> Self {
        Self {
            kind,
            text,
            tags: Vec::new(),
            sources: Vec::new(),
            supersedes: Vec::new(),
            pinned: false,
            agent: None,
            contexts: Vec::new(),
            scope: Scope::Shared,
            status: Status::Accepted,
            wording: Wording::Checked,
        }
    }
}

pub fn add(workspace: &Workspace, request: &Request) -> Result<(Added, MapReport)> {
    let proposed = request.status == Status::Proposed;
    if proposed && request.sources.is_empty() {
        return Err(Error::refused("A proposal needs a source.")
            .hint("Say where it comes from, such as `file:src/a.rs` or `jira:OPS-12`."));
    }
    let (by, writer) = std::thread::scope(|scope| {
        // Asking git for the name takes as long as reading the store.
        let by = scope.spawn(|| {
            if proposed {
                Ok(MACHINE.into())
            } else {
                config::author(&workspace.repo)
            }
        });
        let writer = Writer::begin(workspace);
        (
            by.join()
                .unwrap_or_else(|panic| std::panic::resume_unwind(panic)),
            writer,
        )
    });
    let mut writer = writer?;
    let superseded = request.supersedes.iter().map(|id| {
        Ok(super::change::find_own(workspace, writer.store(), id)?
            .fact
            .id
            .clone())
    });
    let draft = Draft {
        tags: tags(&request.tags),
        sources: sources(workspace, &request.sources)?,
        supersedes: superseded.collect::<Result<_>>()?,
        status: request.status,
        pinned: request.pinned,
        agent: request.agent.as_deref().map(slug).transpose()?,
        contexts: request
            .contexts
            .iter()
            .map(|name| slug(name))
            .collect::<Result<_>>()?,
        ..Draft::new(request.kind, &request.text, &by?, Timestamp::now())
    };
    let added = writer.add(&draft, request.scope, request.wording)?;
    Ok((added, writer.commit()?))
}

/// Splits typed tags at commas, and drops repeats.
pub fn tags(typed: &[String]) -> Vec<String> {
    let mut tags: Vec<String> = Vec::new();
    for tag in typed
        .iter()
        .flat_map(|list| split_list(list))
        .map(text::one_line)
    {
        if !tags.iter().any(|known| known.eq_ignore_ascii_case(&tag)) {
            tags.push(tag);
        }
    }
    tags
}

/// Checks typed sources. Paths become paths from the top of the work tree, and a file needs no `file:`.
pub fn sources(workspace: &Workspace, typed: &[String]) -> Result<Vec<Source>> {
    let mut sources = Vec::new();
    for source in typed
        .iter()
        .map(|source| source.trim())
        .filter(|source| !source.is_empty())
    {
        let existing = || {
            let path = workspace
                .typed_path(source)
                .ok()
                .filter(|path| !path.is_empty())?;
            workspace
                .repo
                .root
                .join(crate::fact::source::without_line(&path))
                .exists()
                .then_some(path)
        };
        let source = match (source.split_once(':'), existing()) {
            (Some((system, path)), _) if system.eq_ignore_ascii_case("file") => {
                Source::file(&workspace.typed_path(path.trim())?)
            }
            (_, Some(path)) => Source::file(&path),
            (Some((system, id)), _) if slug(system).is_ok() && !id.is_empty() => {
                Source::stored(text::one_line(source))
            }
            _ => {
                return Err(Error::refused(format!(
                    "`{}` is not a source.",
                    crate::fact::redact(source)
                ))
                .hint("Write it as `system:id`, such as `file:src/a.rs` or `jira:OPS-12`."));
            }
        };
        if !sources.contains(&source) {
            sources.push(source);
        }
    }
    Ok(sources)
}

/// What may not be as the writer of `request` meant it, as sentences.
pub fn cautions(workspace: &Workspace, request: &Request) -> Vec<String> {
    let is_missing =
        |path: &&str| !path.contains(WILDCARDS) && !workspace.repo.root.join(path).exists();
    let sources = sources(workspace, &request.sources).unwrap_or_default();
    let missing = sources.iter().filter_map(Source::path).filter(is_missing);
    let mut cautions: Vec<String> = missing
        .map(|path| {
            format!("There is no file {path}, so drift can't watch it. `git memory edit --source` corrects it.")
        })
        .collect();
    if let Some(Ok(store)) = (!request.supersedes.is_empty()).then(|| workspace.store()) {
        let contexts = request
            .supersedes
            .iter()
            .filter_map(|id| store.find(id).ok())
            .flat_map(|old| &old.fact.contexts);
        let left = contexts.filter(|name| !request.contexts.contains(name));
        cautions.extend(left.map(|name| format!("The fact that it supersedes was shared with {name}, and this one is not. `git memory edit --context` shares it.")));
    }
    cautions
}

/// Checks the name of an agent or a context.
pub fn slug(name: &str) -> Result<String> {
    let usable = name.starts_with(char::is_alphanumeric)
        && name
            .chars()
            .all(|c| c.is_alphanumeric() || "-_.".contains(c));
    if !usable {
        return Err(Error::refused(format!("`{name}` can't be a name."))
            .hint("Use letters, digits, `-`, `_` and `.`, as in `code-reviewer`."));
    }
    Ok(name.into())
}
