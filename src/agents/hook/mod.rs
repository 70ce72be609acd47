//! `agent-hook`: answers an engine's hook with the context that its session is due.

mod background;
mod deliver;
mod payload;

use std::io::Read;
use std::path::Path;

use serde_json::{Value, json};

use super::capture::{self, Turn};
use super::engine::{Engine, Event, Moment};
use super::occasion::{FileRead, Occasion, Prompt, Session, ToolUse};
use crate::error::{Error, IoContext, Result};
use crate::git::Repo;
use crate::store::Workspace;
use crate::{limits, model};
use payload::{Mention, Payload};

pub use background::{WORKER, work};

/// The arguments of one call.
pub struct Call<'a> {
    pub engine: Engine,
    pub event: Option<&'a str>,
    pub agent: Option<&'a str>,
}

/// The JSON for the engine, if there is anything to say.
pub fn answer(call: &Call, stdin: impl Read) -> Result<Option<Value>> {
    let payload = Payload::parse(&limits::PAYLOAD.read(stdin).on("read", "the payload")?)?;
    let engine = payload.sender(call.engine);
    let event = payload.event(engine, call.event).ok_or_else(|| {
        let names: Vec<_> = engine.events().iter().map(|event| event.name).collect();
        Error::failed("The event is missing or unknown.")
            .hint(format!("Use one of {}.", names.join(", ")))
    })?;
    // A model that we started runs these hooks too, unless its engine can be told not to.
    if std::env::var_os(model::IN_MODEL).is_some() {
        return Ok(None);
    }
    let id = payload
        .session()
        .ok_or_else(|| Error::failed("The payload names no session."))?;
    let context = match event.moment {
        Moment::TurnEnd => end_turn(engine, id, &payload).map(|()| None)?,
        _ if is_switched_off("REFRESH") => None,
        moment => {
            let from_environment = std::env::var("GIT_MEMORY_AGENT").ok();
            let agent = call
                .agent
                .or(payload.agent_type())
                .or(from_environment.as_deref());
            let id = [id, payload.subagent().unwrap_or_default()].join("\n");
            context(
                &Session {
                    engine,
                    id: &id,
                    agent,
                    directory: &std::path::absolute(payload.directory())
                        .on("find", "the working directory")?,
                    takes_context: (engine, moment) != (Engine::Antigravity, Moment::File),
                },
                moment,
                &payload,
            )?
        }
    };
    Ok(reply(engine, event, context))
}

/// Whether `GIT_MEMORY_<feature>`, or partyline's variable, is `off`.
fn is_switched_off(feature: &str) -> bool {
    let is_off = |value: String| {
        ["off", "0", "false", "no"]
            .iter()
            .any(|off| off.eq_ignore_ascii_case(value.trim()))
    };
    ["GIT", "PARTYLINE"]
        .iter()
        .any(|prefix| std::env::var(format!("{prefix}_MEMORY_{feature}")).is_ok_and(is_off))
}

fn context(session: &Session, moment: Moment, payload: &Payload) -> Result<Option<String>> {
    let directory = session.directory;
    let files = payload
        .mentions()
        .into_iter()
        .filter_map(|mention| match mention {
            Mention::Path(path) => Some(directory.join(path)),
            Mention::Word(word) => Some(directory.join(word)).filter(|path| path.is_file()),
        });
    let files: Vec<_> = files.collect();
    // Most shell commands name no file, and those need not start git.
    if moment == Moment::File && files.is_empty() {
        return Ok(None);
    }
    let workspace = Workspace::of(repo_at(directory)?)?;
    let occasion = match moment {
        Moment::File => {
            let paths = files.iter().filter_map(|path| workspace.inside(path));
            Occasion::Tool(ToolUse {
                read: paths
                    .filter(|path| !path.is_empty())
                    .map(|path| FileRead { path, lines: None })
                    .collect(),
                ..ToolUse::default()
            })
        }
        Moment::Start if payload.is_restart() => Occasion::Restart,
        Moment::Start => Occasion::Start,
        Moment::SubagentStart => Occasion::SubagentStart,
        Moment::Prompt | Moment::TurnEnd => Occasion::Prompt(Prompt {
            text: payload.prompt().map(String::from),
            read: Vec::new(),
        }),
    };
    deliver::deliver(&workspace, session, &occasion)
}

/// Git can't be started in a folder that is gone, which would read as if git were missing.
fn repo_at(directory: &Path) -> Result<Repo> {
    directory
        .read_dir()
        .on("open the session's folder", directory)?;
    Repo::discover_at(directory)
}

fn end_turn(engine: Engine, session: &str, payload: &Payload) -> Result<()> {
    if is_switched_off("CAPTURE") {
        return Ok(());
    }
    let repo = repo_at(&payload.directory())?;
    if !capture::is_due(&repo)? {
        return Ok(());
    }
    let id: String = session
        .chars()
        .filter(|c| c.is_ascii_alphanumeric() || *c == '-')
        .take(40)
        .collect();
    let turn = Turn {
        source: format!("session:{}-{id}", engine.as_str()),
        transcript: payload
            .transcript()
            .and_then(|path| std::path::absolute(path).ok()),
        last_answer: payload.last_answer().map(String::from),
    };
    background::start(&repo, &turn)
}

fn reply(engine: Engine, event: Event, context: Option<String>) -> Option<Value> {
    Some(match (engine, event.moment) {
        // Antigravity requires a decision at a turn's end, and any but `continue` lets the turn end.
        (Engine::Antigravity, Moment::TurnEnd) => json!({ "decision": "stop" }),
        (Engine::Antigravity, _) if context.is_none() => json!({}),
        // Its other kind of step lasts for one call of the model, and a fact is given only once.
        (Engine::Antigravity, _) => json!({ "injectSteps": [{ "userMessage": context? }] }),
        (Engine::Cursor, _) => json!({ "additional_context": context? }),
        _ => {
            json!({ "hookSpecificOutput": { "hookEventName": event.name, "additionalContext": context? } })
        }
    })
}
