//! The tasks that a build file defines. Pure.
//!
//! A task that is overlooked would be a false alarm, so each reader takes in whatever might be one.

use super::text::Runner;
use crate::path::file_name;
use crate::text;

#[derive(Debug, Default)]
pub struct Defined {
    pub names: Vec<String>,
    /// It may define more than can be read from it: it is malformed, computes names or includes others.
    pub is_open: bool,
}

impl Defined {
    /// Modules and included Taskfiles put their name before a task's, so the end is enough.
    pub fn has(&self, runner: Runner, task: &str) -> bool {
        self.names
            .iter()
            .any(|name| match name.split_once(['%', '*']) {
                Some((start, end)) => task.starts_with(start) && task.ends_with(end),
                None if matches!(runner, Runner::Just | Runner::Task | Runner::Mise) => task
                    .strip_suffix(name.as_str())
                    .is_some_and(|module| module.is_empty() || module.ends_with(':')),
                None => name == task,
            })
    }

    pub fn unreadable() -> Self {
        Self {
            names: Vec::new(),
            is_open: true,
        }
    }
}

pub fn is_build_file(runner: Runner, path: &str) -> bool {
    let name = file_name(path).to_ascii_lowercase();
    let name = name.trim_start_matches('.');
    match runner {
        Runner::Node => name == "package.json",
        Runner::Deno => matches!(name, "deno.json" | "deno.jsonc" | "package.json"),
        Runner::Composer => name == "composer.json",
        Runner::Make => {
            name.contains("makefile") || name.ends_with(".mk") || name.ends_with(".make")
        }
        Runner::Just => name == "justfile" || name.ends_with(".just"),
        Runner::Task => path.to_ascii_lowercase().contains("taskfile") && name.ends_with("ml"),
        Runner::Mise => (path.contains("mise") || name == "tasks.toml") && name.ends_with(".toml"),
    }
}

/// Whether `path` is a script that mise offers as `task`: `mise-tasks/test/unit.sh` is `test:unit`.
pub fn is_task_script(path: &str, task: &str) -> bool {
    let script = path.rsplit_once("tasks/").map_or("", |(_, script)| script);
    let stem = script.split('.').next().unwrap_or(script);
    stem.trim_end_matches("/_default").replace('/', ":") == task
}

pub fn read(runner: Runner, source: &str) -> Defined {
    let source = text::clean(source);
    let read = match runner {
        Runner::Node | Runner::Deno | Runner::Composer => scripts(&source),
        Runner::Make => Some(targets(&source)),
        Runner::Just => Some(recipes(&source)),
        Runner::Task => taskfile(&source),
        Runner::Mise => mise(&source),
    };
    read.unwrap_or_else(Defined::unreadable)
}

fn closed(names: Vec<String>) -> Option<Defined> {
    Some(Defined {
        names,
        is_open: false,
    })
}

fn scripts(source: &str) -> Option<Defined> {
    let root = jsonc_parser::cst::CstRootNode::parse(source, &Default::default()).ok()?;
    let manifest = root.to_serde_value()?;
    let tables = ["scripts", "tasks"]
        .into_iter()
        .filter_map(|key| manifest.get(key)?.as_object());
    closed(tables.flat_map(|table| table.keys().cloned()).collect())
}

fn targets(source: &str) -> Defined {
    let mut defined = Defined::default();
    for line in source.replace("\\\n", " ").lines() {
        if line.starts_with(['\t', '#']) {
            continue;
        }
        // An included file that is tracked is read like any other, but a computed one may be fetched.
        let includes = line.trim_start_matches(['-', ' ']).starts_with("include ");
        defined.is_open |= (includes && line.contains('$')) || line.contains("$(eval");
        let Some((names, rest)) = line.split_once(':') else {
            continue;
        };
        if names.contains('=') || rest.starts_with('=') {
            continue;
        }
        for name in names.split_whitespace() {
            match name.split_once('$') {
                Some(("", _)) | None if name == "%" || name.starts_with('$') => {
                    defined.is_open = true
                }
                Some((start, _)) => defined.names.push(format!("{start}%")),
                None => defined.names.push(name.into()),
            }
        }
    }
    defined
}

fn recipes(source: &str) -> Defined {
    let mut defined = Defined::default();
    for line in source
        .lines()
        .filter(|line| !line.starts_with([' ', '\t', '#', '[']))
    {
        let mut words = line.trim_start_matches('@').split([' ', ':']);
        let name = match words.next() {
            Some("alias" | "mod" | "mod?") => words.next(),
            first if line.contains(':') && !line.contains(":=") => first,
            _ => None,
        };
        defined.names.extend(name.map(String::from));
    }
    defined
}

fn taskfile(source: &str) -> Option<Defined> {
    // The keys one level below `tasks:`, and every word of a line of aliases.
    let (mut defined, mut indent) = (Defined::default(), None);
    let mut in_tasks = false;
    for line in source
        .lines()
        .filter(|line| !line.trim().is_empty() && !line.trim().starts_with('#'))
    {
        let depth = line.len() - line.trim_start().len();
        if depth == 0 {
            in_tasks = line.starts_with("tasks:");
            defined.is_open |= line.starts_with("includes:");
        } else if in_tasks && *indent.get_or_insert(depth) == depth {
            let key = line.trim().split(": ").next()?.trim_end_matches(':');
            defined.names.push(key.trim_matches(['"', '\'']).into());
        } else if let Some(aliases) = line.trim().strip_prefix("aliases:") {
            defined.is_open |= aliases.trim().is_empty();
            defined.names.extend(
                aliases
                    .split([' ', ',', '[', ']'])
                    .filter(|alias| !alias.is_empty())
                    .map(String::from),
            );
        }
    }
    Some(defined)
}

fn mise(source: &str) -> Option<Defined> {
    let file: toml::Table = source.parse().ok()?;
    // An included file has its tasks at the top.
    let tasks = file
        .get("tasks")
        .and_then(toml::Value::as_table)
        .unwrap_or(&file);
    let mut names = Vec::new();
    for (name, task) in tasks {
        names.push(name.clone());
        match task.get("alias") {
            Some(toml::Value::String(alias)) => names.push(alias.clone()),
            Some(toml::Value::Array(aliases)) => names.extend(
                aliases
                    .iter()
                    .filter_map(toml::Value::as_str)
                    .map(String::from),
            ),
            _ => {}
        }
    }
    closed(names)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_way_to_define_a_task_is_read() {
        for (runner, source, defined, others) in [
            (
                Runner::Node,
                "\u{feff}{\"scripts\": {\"a:b\": \"\"}, \"dependencies\": {\"c\": \"1\"}}",
                "a:b",
                "b c",
            ),
            (
                Runner::Deno,
                "{ // Tasks\n\"tasks\": {\"dev\": \"\"}}",
                "dev",
                "tasks",
            ),
            (
                Runner::Make,
                "V := a:b\r\n.PHONY: ghost\r\none \\\r\n two: dep\r\n\tthree: x\r\ntest-%:\r\n",
                "one two test-unit",
                "ghost dep three",
            ),
            (
                Runner::Just,
                "v := 'a'\nalias t := test\nmod db\n@test *args:\n  echo: x\n",
                "t db test web::test",
                "v echo",
            ),
            (
                Runner::Task,
                "vars:\n  v: 1\ntasks:\n  lint:fix:\n    aliases: [l]\n    cmds: []\n  go: echo\n",
                "lint:fix l go",
                "v cmds",
            ),
            (
                Runner::Mise,
                "[tools]\ngo = '1'\n[tasks.'test:unit']\nalias = 't'\n",
                "test:unit t",
                "go",
            ),
        ] {
            let read = read(runner, source);
            assert!(!read.is_open, "{source}");
            assert!(
                defined.split(' ').all(|task| read.has(runner, task)),
                "{read:?}"
            );
            assert!(
                !others.split(' ').any(|task| read.has(runner, task)),
                "{read:?}"
            );
        }
    }

    #[test]
    fn what_cannot_be_read_whole_is_open() {
        for (runner, source) in [
            (Runner::Node, "{"),
            (Runner::Make, "$(ALL): x\n"),
            (Runner::Make, "%:\n"),
            (Runner::Make, "include $(TOOLS)/a.mk\n"),
            (Runner::Task, "includes:\n  a: b\n"),
        ] {
            assert!(read(runner, source).is_open, "{source}");
        }
    }
}
