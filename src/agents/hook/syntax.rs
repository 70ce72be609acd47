//! Splits a shell command into simple commands. Pure.
//!
//! It knows quotes, lists, pipes, redirections and here-documents, and expands nothing.

/// One simple command.
#[derive(Debug, Default)]
pub struct Step {
    pub words: Vec<String>,
    /// The files after `>` and `>>`.
    pub written: Vec<String>,
    /// The text of a here-document.
    pub input: Option<String>,
    /// Whether its input is the output of the step before.
    pub is_piped: bool,
}

impl Step {
    pub fn program(&self) -> String {
        let path = self.words.first().map_or("", String::as_str);
        crate::path::file_name(path).to_ascii_lowercase()
    }

    pub fn arguments(&self) -> &[String] {
        self.words.get(1..).unwrap_or(&[])
    }
}

/// The simple commands in `command`, with those inside `sh -c`.
pub fn steps(command: &str) -> Vec<Step> {
    let mut steps = Vec::new();
    let (mut rest, mut is_piped) = (command, false);
    while !rest.is_empty() {
        let (text, operator, after) = next_command(rest);
        let (mut step, document_end) = step(text);
        rest = after;
        if let Some(end) = document_end {
            // Whatever else stands on the line that opens a here-document is given up.
            let below = if operator == "\n" {
                rest
            } else {
                rest.split_once('\n').map_or("", |(_, below)| below)
            };
            let length: usize = below
                .split_inclusive('\n')
                .take_while(|line| line.trim() != end)
                .map(str::len)
                .sum();
            step.input = Some(below[..length].into());
            rest = below[length..]
                .split_once('\n')
                .map_or("", |(_, after)| after);
        }
        step.is_piped = is_piped;
        is_piped = operator == "|";
        match step.arguments() {
            [option, inner]
                if step.program().ends_with("sh") && ["-c", "-lc"].contains(&option.as_str()) =>
            {
                steps.extend(self::steps(inner));
            }
            _ if step.words.is_empty() => {}
            _ => steps.push(step),
        }
    }
    steps
}

/// Splits at the first operator outside quotes: the command, the operator and the rest.
fn next_command(script: &str) -> (&str, &str, &str) {
    let bytes = script.as_bytes();
    let (mut quote, mut at) = (None, 0);
    while at < bytes.len() {
        match (bytes[at], quote) {
            (b'\\', None | Some(b'"')) => at += 1,
            (byte, Some(open)) if byte == open => quote = None,
            (_, Some(_)) => {}
            (byte @ (b'\'' | b'"'), None) => quote = Some(byte),
            // As in `2>&1`.
            (b'&', None) if script[..at].ends_with('>') => {}
            (b';' | b'\n' | b'&' | b'|' | b'(' | b')', None) => {
                let is_double = script[at..].starts_with("&&") || script[at..].starts_with("||");
                let end = at + if is_double { 2 } else { 1 };
                return (&script[..at], &script[at..end], &script[end..]);
            }
            _ => {}
        }
        at += 1;
    }
    (script, "", "")
}

/// One simple command, and the word that ends its here-document if it has one.
fn step(text: &str) -> (Step, Option<String>) {
    let (mut step, mut document_end) = (Step::default(), None);
    let mut words = shlex::Shlex::new(text);
    while let Some(word) = words.next() {
        let unnumbered = word.trim_start_matches(['1', '2']);
        let target = unnumbered.trim_start_matches(['<', '>']);
        let operator = &unnumbered[..unnumbered.len() - target.len()];
        if operator.is_empty() {
            // `LANG=C cat a.rs`
            if !(step.words.is_empty() && word.contains('=')) {
                step.words.push(word);
            }
            continue;
        }
        let target = if target.is_empty() {
            words.next()
        } else {
            Some(target.to_owned())
        };
        match operator {
            "<<" => document_end = target.map(|end| end.trim_start_matches('-').to_owned()),
            "<" => step.words.extend(target),
            ">" | ">>" => step.written.extend(target),
            _ => {}
        }
    }
    (step, document_end)
}
