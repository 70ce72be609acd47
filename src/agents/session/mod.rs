//! What an agent's session is told, and when.

mod message;
mod opening;
mod state;

use super::engine::Engine;
use crate::error::{IoContext, Result};
use crate::path::TreePath;
use crate::recall::about::Files;
use crate::recall::select::{self, is_for};
use crate::recall::{self};
use crate::store::{Record, Store, Workspace};
use crate::{drift, text};
use message::{Cap, Message};
use state::{Key, SessionFile, State};

const ARRIVALS: Cap = Cap::lines(5);
const PER_FILE: Cap = Cap::lines(3);

/// One conversation with a model. A subagent's is its own.
pub struct Session<'a> {
    pub engine: Engine,
    pub id: &'a str,
    /// The slug whose own facts it may have.
    pub agent: Option<&'a str>,
}

#[derive(Debug)]
pub enum Occasion {
    /// The session begins or is resumed.
    Start,
    /// Its context was cleared or compacted, so it has lost what it was told.
    Restart,
    SubagentStart,
    Prompt,
    /// It read or edited these files, given from the top of the work tree.
    Files(Vec<String>),
}

/// The text that `session` is due, if any.
pub fn deliver(
    workspace: &Workspace,
    session: &Session,
    occasion: &Occasion,
) -> Result<Option<String>> {
    let store = workspace.store()?;

    let file = match SessionFile::open(&workspace.repo, session.id)
        .on("write in", crate::store::State::folder(&workspace.repo))
    {
        Ok(file) => Some(file),
        // In a read-only git directory, only what happens once can be given once.
        Err(_) if matches!(occasion, Occasion::Start | Occasion::Restart) => None,
        Err(fault) => return Err(fault),
    };
    let readable: Vec<&Record> = store
        .live()
        .rev()
        .filter(|record| is_for(record, session.agent))
        .collect();
    let mut present: Vec<Key> = readable.iter().map(|record| Key::of(record)).collect();
    present.sort_unstable();
    let stored = file
        .as_ref()
        .and_then(SessionFile::state)
        .filter(|_| !matches!(occasion, Occasion::Restart));
    let mut state = stored.unwrap_or_else(|| State {
        known: present.clone(),
        ..State::default()
    });

    let mut teller = Teller {
        workspace,
        store: &store,
        session,
        message: Message::new(&mut state.given),
        warned: Vec::new(),
    };
    match occasion {
        // Antigravity takes no context after a tool, but asks again before its next call of the model.
        Occasion::Files(paths) if session.engine == Engine::Antigravity => {
            state.touched.extend_from_slice(paths)
        }
        Occasion::Files(paths) => teller.about(paths),
        Occasion::SubagentStart => teller.own_facts(&readable),
        // A resumed session still has its opening, and its next prompt brings the news.
        Occasion::Start if state.started => {}
        Occasion::Start | Occasion::Restart | Occasion::Prompt => {
            teller.arrivals(&readable, &state.known);
            // A first prompt counts too: not every engine has a start that we can use.
            if !state.started {
                teller.opening(&readable);
            }
            if !state.touched.is_empty() {
                teller.about(&std::mem::take(&mut state.touched));
            }
            (state.started, state.known) = (true, present);
        }
    }
    teller.broken_files();
    let text = teller.message.finish();
    file.map(|file| file.save(&state))
        .transpose()
        .on("write in", crate::store::State::folder(&workspace.repo))?;
    Ok(text)
}

struct Teller<'a> {
    workspace: &'a Workspace,
    store: &'a Store,
    session: &'a Session<'a>,
    message: Message<'a>,
    /// The facts that a warning in this message quotes. They can still come whole in a later one.
    warned: Vec<Key>,
}

impl Teller<'_> {
    /// Lists the first of `records` that are new to the session. With `rest`, names that command for the others.
    fn facts(&mut self, heading: &str, cap: Cap, mut records: Vec<&Record>, rest: Option<&str>) {
        records.retain(|record| {
            self.message.is_new(Key::of(record)) && !self.warned.contains(&Key::of(record))
        });
        if records.is_empty() {
            return;
        }
        let chosen = &records[..records.len().min(cap.lines)];
        let levels = drift::levels(self.workspace, chosen);
        let line = |record: &&Record| {
            let line = recall::line(
                record,
                levels.get(&record.fact.id).map(|level| level.as_str()),
            );
            let replaced = self
                .store
                .records
                .iter()
                .filter(|old| old.superseded_by.contains(&record.fact.id));
            let replaced: String = replaced
                .take(3)
                .map(|old| format!(" (replaces {})", old.fact.id.short()))
                .collect();
            (Key::of(record), line + &replaced)
        };
        let listed = self.message.list(heading, cap, chosen.iter().map(line));
        if let Some(command) = rest.filter(|_| listed > 0) {
            self.message.more(records.len() - listed, command);
        }
    }

    fn broken_files(&mut self) {
        let lines = self.store.broken.iter().map(|broken| {
            let line = text::printable(&text::clip(&broken.to_string(), 200)).into_owned();
            (Key::new("broken", &broken.path), line)
        });
        self.message.list(
            "These fact files can't be read, so you are not told what they say:",
            PER_FILE,
            lines,
        );
    }

    fn arrivals(&mut self, readable: &[&Record], known: &[Key]) {
        let mut arrived: Vec<&Record> = readable
            .iter()
            .copied()
            .filter(|record| known.binary_search(&Key::of(record)).is_err())
            .collect();
        arrived.sort_by_cached_key(|record| (!record.fact.pinned, record.fact.is_machine_made()));
        self.facts(
            "New since your last turn:",
            ARRIVALS,
            arrived,
            Some("git memory ls"),
        );
    }

    fn about(&mut self, paths: &[String]) {
        let in_tree = paths.iter().filter_map(|path| TreePath::join("", path));
        let files = Files::new(self.workspace, in_tree.collect());
        let readable = self
            .store
            .live()
            .filter(|record| is_for(record, self.session.agent));
        let found = select::citing(readable, &files);
        let heading = format!(
            "About {}:",
            text::printable(&text::clip(&paths.join(", "), 200))
        );
        self.facts(&heading, PER_FILE, found, None);
    }
}
