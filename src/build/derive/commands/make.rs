//! The targets of a Makefile.

use super::reading::{Commands, Folder, tasks};

const DIRECTIVES: [&str; 8] = [
    "include", "-include", "sinclude", "export", "unexport", "override", "vpath", "else",
];

pub(super) fn read(_: &Folder, text: &str) -> Commands {
    let (mut targets, mut definitions, mut conditions) = (Vec::new(), 0_usize, 0_usize);
    for line in text
        .replace("\\\n", " ")
        .lines()
        .filter(|line| !line.starts_with('\t'))
    {
        let line = line.split_once('#').map_or(line, |(code, _)| code);
        let mut words = line
            .split([' ', '\t', '('])
            .filter(|word| !["", "export", "override"].contains(word));
        match words.next().unwrap_or("") {
            "define" => definitions += 1,
            "endef" => definitions = definitions.saturating_sub(1),
            _ if definitions > 0 => {}
            "ifeq" | "ifneq" | "ifdef" | "ifndef" => conditions += 1,
            "endif" => conditions = conditions.saturating_sub(1),
            // Whether such a target exists depends on the machine.
            _ if conditions > 0 => {}
            _ => targets.extend(targets_of(line)),
        }
    }
    match (definitions, conditions) {
        (0, 0) => Ok(tasks("make", targets)),
        (0, _) => Err("a conditional has no `endif`".into()),
        _ => Err("a `define` has no `endef`".into()),
    }
}

/// The tasks that a rule defines. Files and patterns are no tasks.
fn targets_of(line: &str) -> Vec<String> {
    let line = without_expansions(line);
    let Some((names, rest)) = line.split_once(':') else {
        return Vec::new();
    };
    // This also covers `test: FLAGS = -v`, which sets a variable and defines no rule.
    let assigns = names.contains('=')
        || rest
            .split(';')
            .next()
            .is_some_and(|before| before.contains('='));
    let is_directive = names
        .split_once(' ')
        .is_some_and(|(first, rest)| DIRECTIVES.contains(&first) && !rest.is_empty());
    if assigns || is_directive || line.starts_with([' ', '>']) {
        return Vec::new();
    }
    names
        .split_whitespace()
        .filter(|name| !name.contains(['.', '/']) && *name != "FORCE")
        .map(String::from)
        .collect()
}

/// The line with each `$(...)` reduced to its `$`.
fn without_expansions(line: &str) -> String {
    let (mut outside, mut depth) = (String::new(), 0_usize);
    for c in line.chars() {
        match c {
            '(' | '{' => depth += 1,
            ')' | '}' if depth > 0 => depth -= 1,
            _ if depth == 0 => outside.push(c),
            _ => {}
        }
    }
    outside
}
