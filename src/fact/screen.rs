//! Decides whether a text is worth keeping for other people.

use std::sync::OnceLock;

use regex::bytes::Regex;
use unicode_width::UnicodeWidthStr;

use super::credentials::ascii_regex;
use super::{Kind, find_credential};
use crate::error::Error;
use crate::{conflict, text};

const SHORTEST: usize = 25;

/// Which of the wording rules apply. The other rules always do.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Wording {
    Checked,
    /// A local fact may describe its owner's machine.
    Personal,
    Skipped,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Rule {
    MachineState,
    WorkStatus,
    TimeBound,
    Chatter,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Refusal {
    TooShort,
    Credential(&'static str),
    ConflictMarkers,
    Wording { rule: Rule, words: String },
}

/// Each rule, words of which one is in every match, and its pattern. Texts are matched in lower case.
const RULES: [(Rule, &[&str], &str); 12] = [
    (
        Rule::MachineState,
        &["my "],
        r"\bmy (?:(?:own|local|dev|work|personal|old|new) )?(?:laptop|machine|computer|mac(?:book)?|pc|desktop|workstation|box|vm|disk|setup|checkout|home dir\w*)\b|\bmy local \w+",
    ),
    (
        Rule::MachineState,
        &["this "],
        r"\bon this (?:laptop|machine|computer|mac(?:book)?|pc|workstation|box)\b|\bthis (?:laptop|machine|computer)(?:'s| has| is)\b",
    ),
    (
        Rule::MachineState,
        &["disk", "drive", "machine", "server", "runner", "laptop"],
        r"\b(?:machine|server|runner|laptop)(?:'s|’s)? (?:disk|drive) (?:is|was|keeps)(?: \w+){1,2}|\b(?:disk|drive) keeps (?:filling up|running out)|\b(?:build|ci|dev|staging|test) (?:machine|server|runner) (?:is (?:down|offline|full|out of \w+)|keeps \w+ing)\b",
    ),
    (
        Rule::MachineState,
        &["/home/", "/users/", "\\users\\"],
        r"(?:^|[\s(=:])(?:/home/|/users/|[a-z]:\\users\\)[a-z][\w.-]*[/\\]?",
    ),
    (
        Rule::WorkStatus,
        &["pr", "mr", "request", "#", "issue", "ticket", "-"],
        r"(?:\b(?:pr|mr|pull request|merge request|issue|ticket) ?[#!]?\d+|#\d+|\b[a-z]{2,10}-\d+) (?:is|are|has been|remains) (?:still |now |not yet )?(?:in review|under review|in progress|open|pending|blocked|merged|approved|closed|done|ready|assigned|waiting|awaiting)\b",
    ),
    (
        Rule::WorkStatus,
        &["waiting"],
        r"\ba?waiting (?:for |on )?(?:(?:a |code )?review (?:from|by|on|of)|(?:pr|mr|ticket) ?[#!]?\d+)",
    ),
    (
        Rule::TimeBound,
        &[
            "currently",
            "now",
            "moment",
            "present",
            "being",
            "day",
            "this ",
            "next ",
            "last ",
            "tomorrow",
            "tonight",
        ],
        r"\b(?:currently|right now|just now|as of (?:now|today)|at the moment(?:[,.;]|$| (?:we|the|it|there)\b)|at present|for the time being|yesterday|tomorrow|tonight|this (?:morning|afternoon|week|sprint)|(?:next|last) (?:week|sprint))",
    ),
    (
        Rule::Chatter,
        &["i ", "i'", "i’", "let", "we just"],
        r"(?:^|[\s(])(?:i(?:'ve|’ve| have)? just|we just (?:fixed|added|finished|merged|pushed)|i(?:'m|’m| am) (?:going to|working on|about to)|i(?:'ll|’ll| will) |i think|let(?:'|’)s\b|let me )",
    ),
    (
        Rule::Chatter,
        &["todo", "fixme"],
        r"\b(?:todo|fixme)(?:\([^)]*\))?:",
    ),
    (
        Rule::WorkStatus,
        &["review", "blocked by #"],
        r"\b(?:fix|patch|change|branch|pr) (?:\w+ ){0,5}is (?:still )?(?:in|under|awaiting) review\b|^blocked by #\d+",
    ),
    (
        Rule::TimeBound,
        &["for now", "today"],
        r"^(?:for now|today)\b|\b(?:broken|down|failing|fixed|merged|deployed) today\b",
    ),
    (Rule::Chatter, &["wip", "done!"], r"^(?:wip\b|done!)"),
];

pub fn screen(kind: Kind, text: &str, wording: Wording) -> Result<(), Refusal> {
    screen_addition(kind, text, wording)?;
    if text::one_line(text).width() < SHORTEST {
        return Err(Refusal::TooShort);
    }
    Ok(())
}

/// Screens words that are added to a fact, and so need not stand alone.
pub fn screen_addition(kind: Kind, text: &str, wording: Wording) -> Result<(), Refusal> {
    static COMPILED: [OnceLock<Regex>; RULES.len()] = [const { OnceLock::new() }; RULES.len()];
    if let Some((name, _)) = find_credential(text) {
        return Err(Refusal::Credential(name));
    }
    if conflict::first_line(text).is_some() {
        return Err(Refusal::ConflictMarkers);
    }
    if wording == Wording::Skipped || matches!(kind, Kind::Question | Kind::Overview) {
        return Ok(());
    }
    let own_words = unquoted(&text::one_line(text));
    let lower = own_words.to_ascii_lowercase();
    for ((rule, cues, pattern), compiled) in RULES.iter().zip(&COMPILED) {
        let exempt = wording == Wording::Personal && *rule == Rule::MachineState;
        if exempt || !cues.iter().any(|cue| lower.contains(cue)) {
            continue;
        }
        for hit in compiled
            .get_or_init(|| ascii_regex(pattern))
            .find_iter(lower.as_bytes())
        {
            let words = String::from_utf8_lossy(&own_words.as_bytes()[hit.range()]);
            let words = words.trim_matches([' ', '(', '=', ',', '.', ';']);
            if !is_innocent(
                words,
                &String::from_utf8_lossy(&lower.as_bytes()[hit.end()..]),
                &String::from_utf8_lossy(&lower.as_bytes()[..hit.start()]),
            ) {
                return Err(Refusal::Wording {
                    rule: *rule,
                    words: words.into(),
                });
            }
        }
    }
    Ok(())
}

/// Whether `words` match a rule only by coincidence. What is around them is in lower case.
fn is_innocent(words: &str, after: &str, before: &str) -> bool {
    const STANDARDS: [&str; 7] = ["sha-", "rfc-", "utf-", "iso-", "cve-", "aes-", "http-"];
    const SERVICE_HOMES: [&str; 6] = ["node", "runner", "app", "user", "ubuntu", "vscode"];
    let lower = words.to_ascii_lowercase();
    // `/users/me` is a route; only macOS spells it with a capital.
    words.trim_start_matches(':').starts_with("/users/")
        || lower
            .strip_prefix("/home/")
            .is_some_and(|name| SERVICE_HOMES.contains(&name.trim_end_matches('/')))
        || STANDARDS.iter().any(|name| lower.starts_with(name))
        || (lower.starts_with("let") && after.starts_with(" encrypt"))
        || (lower == "currently" && matches!(before.rsplit(' ').nth(1), Some("the" | "a")))
}

/// The text with each quoted or backticked span replaced by one neutral character.
fn unquoted(text: &str) -> String {
    let mut out = String::with_capacity(text.len());
    let mut rest = text;
    let mut unclosed = Vec::new();
    while let Some(c) = rest.chars().next() {
        let in_word = out.ends_with(char::is_alphanumeric);
        let opening = if c == '`' {
            rest.len() - rest.trim_start_matches('`').len()
        } else {
            c.len_utf8()
        };
        let closing = match c {
            '`' | '"' => &rest[..opening],
            '\'' if !in_word => "'",
            '“' => "”",
            '‘' => "’",
            '「' => "」",
            _ => "",
        };
        let inside = &rest[opening..];
        // The apostrophe of "it's" closes nothing.
        let closes = |&end: &usize| {
            !matches!(c, '\'' | '‘') || !inside[end..].starts_with(char::is_alphanumeric)
        };
        let searched = !closing.is_empty() && !unclosed.contains(&closing);
        match searched.then(|| {
            inside
                .match_indices(closing)
                .map(|(at, _)| at + closing.len())
                .find(closes)
        }) {
            Some(Some(end)) => {
                out.push('¤');
                rest = &inside[end..];
            }
            missed => {
                unclosed.extend(missed.map(|_| closing));
                out.push_str(&rest[..opening]);
                rest = inside;
            }
        }
    }
    out
}

impl From<Refusal> for Error {
    fn from(refusal: Refusal) -> Self {
        match refusal {
            Refusal::TooShort => Error::refused(format!("The text is too short: a fact needs {SHORTEST} characters."))
                .hint("Write a sentence that a newcomer could act on, with its reason."),
            Refusal::Credential(name) => Error::refused(format!("The text holds what looks like a credential ({name})."))
                .hint("Say where the secret is kept, such as the name of its variable, instead of its value."),
            Refusal::ConflictMarkers => Error::refused("The text holds conflict markers.")
                .hint("Keep one side, or put the markers in a code fence if they are an example."),
            Refusal::Wording { rule, words } => {
                let (fault, instead) = match rule {
                    Rule::MachineState => (
                        "describes one machine",
                        "Write what holds in every checkout, with paths from the top of the repository.",
                    ),
                    Rule::WorkStatus => (
                        "is the status of a work item",
                        "Leave status to the tracker, and write what was decided or learned.",
                    ),
                    Rule::TimeBound => (
                        "ties it to a moment",
                        "Write what stays true, or name the version or condition it depends on.",
                    ),
                    Rule::Chatter => {
                        ("reads like a note to yourself", "State the outcome and its reason, or record a `question`.")
                    }
                };
                Error::refused(format!("\"{words}\" {fault}."))
                    .hint(format!("{instead} If the words are meant literally, quote them."))
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn check(text: &str) -> Result<(), Refusal> {
        screen(Kind::Gotcha, text, Wording::Checked)
    }

    #[test]
    fn each_form_is_refused_with_its_words() {
        for (text, rule, words) in [
            (
                "The build machine's disk keeps filling up with logs",
                Rule::MachineState,
                "machine's disk keeps filling up",
            ),
            (
                "The importer only crashes on my laptop so far",
                Rule::MachineState,
                "my laptop",
            ),
            (
                "Fixtures are read from /home/dev/fixtures in tests",
                Rule::MachineState,
                "/home/dev/",
            ),
            (
                "Fixtures are read from /Users/dev/fixtures in tests",
                Rule::MachineState,
                "/Users/dev/",
            ),
            (
                "Fixtures are read from C:\\Users\\dev\\fixtures in tests",
                Rule::MachineState,
                "C:\\Users\\dev\\",
            ),
            (
                "PR #12 is in review and changes the parser",
                Rule::WorkStatus,
                "PR #12 is in review",
            ),
            (
                "OPS-7 is still blocked by the database team",
                Rule::WorkStatus,
                "OPS-7 is still blocked",
            ),
            (
                "The fix for the login bug is in review",
                Rule::WorkStatus,
                "fix for the login bug is in review",
            ),
            (
                "For now the importer skips empty rows",
                Rule::TimeBound,
                "For now",
            ),
            (
                "My local Postgres listens on another port",
                Rule::MachineState,
                "My local Postgres",
            ),
            (
                "Currently the importer skips empty rows",
                Rule::TimeBound,
                "Currently",
            ),
            (
                "The importer skips empty rows right\nnow",
                Rule::TimeBound,
                "right now",
            ),
            (
                "I just fixed the importer's header parsing",
                Rule::Chatter,
                "I just",
            ),
            (
                "Let’s move the importer to its own crate",
                Rule::Chatter,
                "Let’s",
            ),
            (
                "The importer is slow. TODO: batch the inserts",
                Rule::Chatter,
                "TODO:",
            ),
        ] {
            assert_eq!(
                check(text),
                Err(Refusal::Wording {
                    rule,
                    words: words.into()
                }),
                "{text}"
            );
        }
    }

    #[test]
    fn durable_facts_pass() {
        for text in [
            "The banner reads \"currently offline\" when the health check fails",
            "A `TODO:` marker fails the lint job, and so does 'let's see'",
            "Jobs run concurrently, so each needs its own schema",
            "The route /users/me/settings needs a session cookie",
            "Let's Encrypt certificates signed with SHA-1 are blocked by the proxy",
            "The currently selected item is saved under /home/node/app",
            "TODO comments must name a ticket such as OPS-12",
            "Uploads are blocked by the proxy above 50 MB",
            "When the disk is full the writer keeps the old file",
            "用户身份验证必须通过网关完成",
        ] {
            assert_eq!(check(text), Ok(()), "{text}");
        }
    }

    #[test]
    fn only_the_wording_rules_can_be_skipped() {
        let text = "Is the importer currently used by anyone?";
        assert_eq!(screen(Kind::Question, text, Wording::Checked), Ok(()));
        assert_eq!(screen(Kind::Gotcha, text, Wording::Skipped), Ok(()));
        assert_eq!(
            screen(Kind::Question, "Why?", Wording::Skipped),
            Err(Refusal::TooShort)
        );
        let secret = format!("Deploy with the token ghp_{}", "a1".repeat(18));
        assert_eq!(
            screen(Kind::Overview, &secret, Wording::Skipped),
            Err(Refusal::Credential("a GitHub token"))
        );
    }
}
