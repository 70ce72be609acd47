//! `review`.

use std::io::{self, BufRead, IsTerminal, Read, Write};

use clap::Args;

use crate::change::{self, Edit};
use crate::cli::ui::{self, Outcome, Ui};
use crate::cli::{common, print};
use crate::error::{Error, IoContext, Result};
use crate::fact::screen::Wording;
use crate::review::{self, Waiting};
use crate::store::{Record, Scope, Store, Workspace};
use crate::text;

/// Walk through the proposals, then the facts that drifted, and decide on each
///
/// Answer with a word or its letter: accept, edit, reject, verify, remove (d), skip or quit. Each answer
/// takes effect at once. Answers can be piped in, one on a line; the end of input quits.
#[derive(Args)]
pub struct ReviewArgs {
    /// Print what is waiting as JSON, and ask nothing
    #[arg(long)]
    json: bool,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Answer {
    Accept,
    Edit,
    Reject,
    Verify,
    Remove,
    Skip,
    Quit,
}

impl Answer {
    const FOR_PROPOSAL: &[Self] = &[
        Self::Accept,
        Self::Edit,
        Self::Reject,
        Self::Remove,
        Self::Skip,
        Self::Quit,
    ];
    const FOR_DRIFT: &[Self] = &[
        Self::Verify,
        Self::Edit,
        Self::Remove,
        Self::Skip,
        Self::Quit,
    ];

    fn spellings(self) -> [&'static str; 2] {
        match self {
            Self::Accept => ["accept", "a"],
            Self::Edit => ["edit", "e"],
            Self::Reject => ["reject", "r"],
            Self::Verify => ["verify", "v"],
            Self::Remove => ["remove", "d"],
            Self::Skip => ["skip", "s"],
            Self::Quit => ["quit", "q"],
        }
    }
}

pub fn cmd_review(ui: &mut Ui, args: &ReviewArgs) -> Result<Outcome> {
    let workspace = common::open(ui)?;
    let mut store = common::load(ui, &workspace)?;
    let queue = ui.progress("Checking for drift", || review::queue(&workspace, &store))?;
    if args.json {
        ui.json(&queue);
        return Ok(Outcome::Success);
    }
    let mut left = queue.len();
    'queue: for (done, waiting) in queue.iter().enumerate() {
        loop {
            // An earlier answer, or another process, may have settled it.
            let is_open = |record: &&Record| {
                record.fact.status == waiting.record.fact.status && record.superseded_by.is_empty()
            };
            let Some(record) = store
                .find(waiting.record.fact.id.as_str())
                .ok()
                .filter(is_open)
            else {
                left -= 1;
                break;
            };
            present(
                ui,
                &store,
                record,
                waiting,
                &format!("{} of {}", done + 1, queue.len()),
            );
            let answer = ask(
                ui,
                if waiting.drift.is_some() {
                    Answer::FOR_DRIFT
                } else {
                    Answer::FOR_PROPOSAL
                },
            )?;
            match answer {
                Answer::Quit => break 'queue,
                Answer::Skip => break,
                _ => {}
            }
            let settled = match act(ui, &workspace, record, answer) {
                Ok(settled) => settled,
                // Piped answers were written for facts that this one would now take from.
                Err(error) if !io::stdin().is_terminal() => return Err(error),
                Err(error) => {
                    ui.error(&error);
                    false
                }
            };
            store = workspace.store()?;
            if settled {
                left -= 1;
                break;
            }
        }
    }
    ui.remark(match left {
        0 => "Nothing is waiting for review.".into(),
        _ => format!("{} left to review.", text::count(left, "fact")),
    });
    Ok(Outcome::Success)
}

fn present(ui: &mut Ui, store: &Store, record: &Record, waiting: &Waiting, place: &str) {
    let why = match (waiting.drift, record.scope) {
        (Some(level), _) => level,
        (None, Scope::Local) => "local proposal, which accepting shares with the team",
        (None, _) => "proposal",
    };
    ui.row(&[(ui::PLAIN, "\n"), (ui::STRONG, &format!("[{place}] {why}"))]);
    print::whole(ui, record);
    ui.out("");
    waiting
        .reasons
        .iter()
        .for_each(|reason| ui.row(&[(ui::BAD, reason)]));
    for old in record
        .fact
        .supersedes
        .iter()
        .filter_map(|id| store.find(id).ok())
        .filter(|old| old.is_live())
    {
        ui.row(&[
            (ui::BAD, &format!("Would replace {}: ", old.fact.id.short())),
            (ui::PLAIN, &old.fact.text),
        ]);
    }
}

fn ask(ui: &mut Ui, offered: &[Answer]) -> Result<Answer> {
    let choices: Vec<String> = offered
        .iter()
        .map(|answer| answer.spellings())
        .map(|[word, key]| format!("{word} [{key}]"))
        .collect();
    loop {
        ui.flush();
        let _ = write!(io::stderr(), "{}? ", choices.join(", "));
        let mut line = String::new();
        let ended = io::stdin()
            .lock()
            .take(1024)
            .read_line(&mut line)
            .on("read", "the answer")?
            == 0;
        let typed = text::clean(&line).trim().to_lowercase();
        if ended || !io::stdin().is_terminal() {
            ui.remark(&typed);
        }
        match offered
            .iter()
            .find(|answer| answer.spellings().contains(&typed.as_str()))
        {
            _ if ended => return Ok(Answer::Quit),
            Some(answer) => return Ok(*answer),
            None if typed.is_empty() || io::stdin().is_terminal() => {}
            None => {
                return Err(
                    Error::failed(format!("`{typed}` is not an answer for this fact."))
                        .hint(format!("Give one of {}.", choices.join(", "))),
                );
            }
        }
    }
}

/// Carries an answer out, and says whether the fact needs nothing more.
fn act(ui: &mut Ui, workspace: &Workspace, record: &Record, answer: Answer) -> Result<bool> {
    let ids = [record.fact.id.as_str()];
    let (verb, changed) = match answer {
        Answer::Accept => (
            "Accepted",
            review::accept(workspace, &ids, Wording::Checked)?,
        ),
        Answer::Reject => ("Rejected", review::reject(workspace, &ids)?),
        Answer::Verify => ("Verified", change::verify(workspace, &ids)?),
        Answer::Remove => {
            let (changed, uncovered) = change::remove(workspace, &ids)?;
            uncovered.iter().for_each(|id| {
                ui.remark(format!(
                    "The fact that it superseded is live again: {}",
                    id.short()
                ))
            });
            ("Removed", changed)
        }
        Answer::Edit => {
            let (changed, reworded) =
                common::with_text(workspace, None, &record.fact.text, |text| {
                    let reworded = text::one_line(&text) != text::one_line(&record.fact.text);
                    let edit = Edit {
                        text: Some(text),
                        ..Edit::default()
                    };
                    Ok((
                        change::edit(workspace, ids[0], &edit, Wording::Checked)?,
                        reworded,
                    ))
                })?;
            print::confirm(
                ui,
                if reworded {
                    "Edited"
                } else {
                    "Kept the words of"
                },
                &changed,
            );
            // New words clear drift, but a proposal still needs its verdict.
            return Ok(reworded && record.is_live());
        }
        Answer::Skip | Answer::Quit => return Ok(false),
    };
    print::confirm(ui, verb, &changed);
    Ok(true)
}
