//! The answers, and reading one: a key on a terminal, or a line from a pipe.

use std::io::{self, BufRead, IsTerminal, Read, Write};

use console::{Key, Term};

use crate::cli::ui::Ui;
use crate::error::{Error, IoContext, Result};
use crate::review::Decision;
use crate::text;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Answer {
    Decide(Decision),
    Edit,
    Supersede,
    Undo,
    Quit,
}

impl Answer {
    /// Its word, its key and what it does.
    fn spelling(self) -> (&'static str, char, &'static str) {
        match self {
            Self::Decide(Decision::Accept) => ("accept", 'a', "make it the team's fact"),
            Self::Decide(Decision::Reject) => (
                "reject",
                'r',
                "keep it as rejected, so that it is not proposed again",
            ),
            Self::Decide(Decision::Verify) => ("verify", 'v', "confirm that it holds at HEAD"),
            Self::Decide(Decision::Rename) => ("rename", 'm', "write the new name or path into it"),
            Self::Decide(Decision::Remove) => ("remove", 'd', "delete it"),
            Self::Decide(Decision::Skip) => ("skip", 's', "leave it for next time"),
            Self::Edit => ("edit", 'e', "correct its words in your editor"),
            Self::Supersede => (
                "supersede",
                'n',
                "write a new fact in its place, and keep it as history",
            ),
            Self::Undo => ("undo", 'u', "take back the last answer"),
            Self::Quit => ("quit", 'q', "stop; the answers so far are saved"),
        }
    }
}

/// What a person may answer now.
pub struct Question {
    pub offered: Vec<Answer>,
    /// How many facts a capital letter answers for.
    pub group: usize,
}

/// An answer, and how many facts it is for.
pub type Reply = (Answer, usize);

/// Whether a person is there to press single keys.
pub fn has_keys() -> bool {
    io::stdin().is_terminal() && io::stderr().is_terminal()
}

impl Question {
    pub fn ask(&self, ui: &mut Ui) -> Result<Reply> {
        loop {
            ui.flush();
            // Without stderr there is no prompt, and the answers are read all the same.
            let _ = write!(io::stderr(), "{}? ", self.choices());
            let reply = if has_keys() {
                self.read_key(ui)?
            } else {
                self.read_line(ui)?
            };
            if let Some(reply) = reply {
                return Ok(reply);
            }
        }
    }

    fn choices(&self) -> String {
        let choices = self.offered.iter().map(|answer| {
            let (word, key, _) = answer.spelling();
            format!("{word} [{key}]")
        });
        choices.collect::<Vec<_>>().join(", ")
    }

    /// Waits for a key that means something. `None` means that it showed the help.
    fn read_key(&self, ui: &mut Ui) -> Result<Option<Reply>> {
        const END_OF_INPUT: char = '\u{4}';
        loop {
            let key = match Term::stderr().read_key() {
                Ok(Key::Char(END_OF_INPUT)) => 'q',
                Ok(Key::Char(' ') | Key::ArrowRight) => 's',
                Ok(Key::Char(key)) => key,
                // Enter above all, which many press after a letter out of habit.
                Ok(_) => continue,
                Err(cause) if cause.kind() == io::ErrorKind::UnexpectedEof => 'q',
                Err(cause) => return Err(cause).on("read", "the answer"),
            };
            if matches!(key, '?' | 'h') {
                self.explain(ui);
                return Ok(None);
            }
            for &answer in &self.offered {
                let (word, own, _) = answer.spelling();
                if key == own {
                    ui.remark(word);
                    return Ok(Some((answer, 1)));
                }
                if key == own.to_ascii_uppercase() && matches!(answer, Answer::Decide(_)) {
                    ui.remark(format!("{word} {}", text::count(self.group, "fact")));
                    return Ok(Some((answer, self.group)));
                }
            }
        }
    }

    fn explain(&self, ui: &mut Ui) {
        ui.remark("help");
        for answer in &self.offered {
            let (word, key, meaning) = answer.spelling();
            ui.detail(format!("{key}  {word:10} {meaning}"));
        }
        ui.detail("A capital letter answers for the rest of a group, except to edit or supersede.");
    }

    /// `None` means that the line was empty, or that a person mistyped it.
    fn read_line(&self, ui: &mut Ui) -> Result<Option<Reply>> {
        let mut line = String::new();
        let read = io::stdin().lock().take(1024).read_line(&mut line);
        if read.on("read", "the answer")? == 0 {
            ui.remark("");
            return Ok(Some((Answer::Quit, 1)));
        }
        let typed = text::clean(&line).trim().to_lowercase();
        let is_piped = !io::stdin().is_terminal();
        if is_piped {
            ui.remark(&typed);
        }
        for &answer in &self.offered {
            let (word, key, _) = answer.spelling();
            if typed == word || typed.chars().eq([key]) {
                return Ok(Some((answer, 1)));
            }
        }
        if is_piped && !typed.is_empty() {
            return Err(
                Error::failed(format!("`{typed}` is not an answer for this fact."))
                    .hint(format!("Give one of {}.", self.choices())),
            );
        }
        Ok(None)
    }
}
