//! `add` and `propose`: record a new fact.

use crate::block::MapReport;
use crate::config;
use crate::error::{Error, Result};
use crate::fact::screen::Wording;
use crate::fact::source::WILDCARDS;
use crate::fact::{self, Draft, Kind, MACHINE, Pattern, Source, Status};
use crate::store::writer::{Added, Writer};
use crate::store::{Scope, Workspace};
use crate::time::Timestamp;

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
    pub cues: Vec<String>,
    pub require: Option<Pattern>,
    pub forbid: Option<Pattern>,
    /// The agent or engine that asks.
    pub via: Option<String>,
    /// The words that a proposal rests on.
    pub quote: Option<String>,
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
            cues: Vec::new(),
            require: None,
            forbid: None,
            via: None,
            quote: None,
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
        Ok(crate::change::find_own(workspace, writer.store(), id)?
            .fact
            .id
            .clone())
    });
    let draft = Draft {
        tags: fact::tags(&request.tags),
        sources: crate::change::sources(workspace, &request.sources)?,
        supersedes: superseded.collect::<Result<_>>()?,
        status: request.status,
        pinned: request.pinned,
        cues: fact::cues(&request.cues),
        require: request.require.clone(),
        forbid: request.forbid.clone(),
        via: request.via.clone(),
        quote: request.quote.clone(),
        agent: request.agent.as_deref().map(fact::slug).transpose()?,
        contexts: request
            .contexts
            .iter()
            .map(|name| fact::slug(name))
            .collect::<Result<_>>()?,
        ..Draft::new(request.kind, &request.text, &by?, Timestamp::now())
    };
    let added = writer.add(&draft, request.scope, request.wording)?;
    Ok((added, crate::block::commit(writer)?))
}

/// What may not be as the writer of `request` meant it, as sentences.
pub fn cautions(workspace: &Workspace, request: &Request) -> Vec<String> {
    let is_missing = |path: &&str| !path.contains(WILDCARDS) && !workspace.root.join(path).exists();
    let sources = crate::change::sources(workspace, &request.sources).unwrap_or_default();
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
