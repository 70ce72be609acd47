//! The recipes of a justfile.

use std::sync::LazyLock;

use regex::Regex;

use super::reading::{Commands, Folder, tasks};

const SYSTEMS: [&str; 8] = [
    "unix",
    "linux",
    "macos",
    "windows",
    "openbsd",
    "freebsd",
    "netbsd",
    "dragonfly",
];

/// An indented line, a comment or a string: whatever can look like a recipe's first line and is none.
static NOT_SYNTAX: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r#"(?ms)^[ \t][^\n]*|#[^\n]*|'''.*?'''|""".*?"""|```.*?```|'[^']*'|"(?:\\.|[^"\\])*"|`[^`]*`"#)
        .expect("the pattern is valid")
});

pub(super) fn read(_: &Folder, text: &str) -> Commands {
    let syntax = NOT_SYNTAX.replace_all(text, "");
    if syntax.contains(['\'', '"', '`']) {
        return Err("a string is never closed".into());
    }
    let (mut recipes, mut attributes) = (Vec::new(), Vec::new());
    for line in syntax.lines().filter(|line| !line.trim().is_empty()) {
        if line.starts_with('[') {
            attributes.extend(line.split(|c: char| !c.is_alphanumeric()));
            continue;
        }
        let has = |names: &[&str]| attributes.iter().any(|attribute| names.contains(attribute));
        // A recipe marked `[windows]` does not exist for most readers.
        let is_offered = !has(&["private"]) && (!has(&SYSTEMS) || has(&["unix"]));
        if is_offered {
            recipes.extend(recipe(line));
        }
        attributes.clear();
    }
    Ok(tasks("just", recipes))
}

/// The recipe's name, then a placeholder for each argument that it needs.
fn recipe(line: &str) -> Option<String> {
    let (head, _) = line
        .split_once(':')
        .filter(|(_, rest)| !rest.starts_with('='))?;
    let mut words = head.trim_start_matches('@').split_whitespace().peekable();
    let mut recipe = words.next()?.to_owned();
    // Once one parameter has a default, so have all after it.
    while let Some(parameter) = words.next().filter(|word| !word.contains(['=', '*'])) {
        if words.peek().is_some_and(|next| next.starts_with('=')) {
            break;
        }
        recipe += &format!(
            " {}",
            parameter.trim_start_matches(['+', '$']).to_uppercase()
        );
    }
    Some(recipe)
}
