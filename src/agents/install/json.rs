//! Changes a JSON file that a person keeps, leaving the bytes of every unchanged value alone.

use serde::Serialize;
use serde_json::{Map, Value};

use crate::text::{BOM, Eol};

/// The top-level object of a settings file. An empty file has an empty one.
pub fn parse(source: &str) -> serde_json::Result<Map<String, Value>> {
    let body = source.trim_start_matches(BOM);
    if body.trim().is_empty() {
        Ok(Map::new())
    } else {
        serde_json::from_str(body)
    }
}

/// `source`, which [`parse`] accepts, changed to hold `new`. What is added follows the file's layout.
pub fn rewrite(source: &str, new: &Value) -> String {
    let body = source.trim_start_matches(BOM).trim();
    let indented = body
        .lines()
        .map(indentation)
        .find(|indent| !indent.is_empty());
    let layout = Layout {
        step: indented.unwrap_or("  "),
        eol: Eol::of(source),
    };
    match source.split_once(body).filter(|_| !body.is_empty()) {
        Some((before, after)) => [before, &layout.patch(body, new, Some("")), after].concat(),
        None => layout.print(new, Some("")) + layout.eol.as_str(),
    }
}

fn indentation(line: &str) -> &str {
    &line[..line.len() - line.trim_start_matches([' ', '\t']).len()]
}

/// One member of an object or an array, in the pieces that make up its text.
struct Member<'a> {
    /// The space before it.
    lead: &'a str,
    /// The key with its colon; empty in an array.
    label: &'a str,
    key: Option<String>,
    text: &'a str,
    value: Value,
    /// The space between it and its comma.
    trail: &'a str,
}

/// The members of a valid object or array, and the space before its closing bracket.
fn members(container: &str) -> Option<(Vec<Member<'_>>, &str)> {
    fn space(text: &str) -> (&str, &str) {
        text.split_at(text.len() - text.trim_start().len())
    }
    fn value(text: &str) -> Option<(Value, &str, &str)> {
        let mut stream = serde_json::Deserializer::from_str(text).into_iter();
        let value = stream.next()?.ok()?;
        let (own, rest) = text.split_at(stream.byte_offset());
        Some((value, own, rest))
    }
    let mut rest = container.strip_prefix(['{', '['])?;
    let mut members = Vec::new();
    loop {
        let (lead, start) = space(rest);
        let (mut key, mut after_label) = (None, start);
        if container.starts_with('{') {
            let (name, _, after) = value(start)?;
            (key, after_label) = (
                name.as_str().map(String::from),
                after.trim_start().strip_prefix(':')?.trim_start(),
            );
        }
        let (value, text, after) = value(after_label)?;
        let (trail, after) = space(after);
        let member = Member {
            lead,
            label: &start[..start.len() - after_label.len()],
            key,
            text,
            value,
            trail,
        };
        let Some(next) = after.strip_prefix(',') else {
            members.push(Member {
                trail: "",
                ..member
            });
            return Some((members, trail));
        };
        members.push(member);
        rest = next;
    }
}

struct Layout<'a> {
    step: &'a str,
    eol: Eol,
}

impl Layout<'_> {
    /// `indent` is that of the line on which the value starts, or `None` inside a one-line container.
    fn print(&self, value: &Value, indent: Option<&str>) -> String {
        let Some(indent) = indent else {
            return value.to_string();
        };
        let formatter = serde_json::ser::PrettyFormatter::with_indent(self.step.as_bytes());
        let mut serializer = serde_json::Serializer::with_formatter(Vec::new(), formatter);
        // Neither a `Value` nor a `Vec` can fail here.
        let _ = value.serialize(&mut serializer);
        String::from_utf8_lossy(&serializer.into_inner())
            .replace('\n', &format!("{}{indent}", self.eol.as_str()))
    }

    fn patch(&self, old: &str, new: &Value, indent: Option<&str>) -> String {
        if serde_json::from_str::<Value>(old).is_ok_and(|old| old == *new) {
            return old.into();
        }
        self.patch_members(old, new)
            .unwrap_or_else(|| self.print(new, indent))
    }

    /// `None` unless both are containers of one kind, with members.
    fn patch_members(&self, old: &str, new: &Value) -> Option<String> {
        fn indent(lead: &str) -> Option<&str> {
            lead.rsplit_once('\n').map(|(_, indent)| indent)
        }
        let (members, closing) = members(old)?;
        let lead = members.last()?.lead;
        let keep = |member: &Member, value: &Value| {
            [
                member.lead,
                member.label,
                &self.patch(member.text, value, indent(member.lead)),
                member.trail,
            ]
            .concat()
        };
        let mut parts = Vec::new();
        match new {
            Value::Object(new) if old.starts_with('{') => {
                for (at, member) in members.iter().enumerate() {
                    let Some(value) = new.get(member.key.as_ref()?) else {
                        continue;
                    };
                    // Of two members with one key, readers take the last.
                    let is_shadowed = members[at + 1..]
                        .iter()
                        .any(|later| later.key == member.key);
                    parts.push(keep(
                        member,
                        if is_shadowed { &member.value } else { value },
                    ));
                }
                for (key, value) in new
                    .iter()
                    .filter(|(key, _)| members.iter().all(|old| old.key.as_ref() != Some(key)))
                {
                    parts.push(format!(
                        "{lead}{}: {}",
                        Value::from(key.as_str()),
                        self.print(value, indent(lead))
                    ));
                }
            }
            Value::Array(new) if old.starts_with('[') => {
                let mut rest = members.as_slice();
                for value in new {
                    let changed = || {
                        rest.first()
                            .filter(|next| !new.contains(&next.value))
                            .map(|_| 0)
                    };
                    match rest
                        .iter()
                        .position(|member| member.value == *value)
                        .or_else(changed)
                    {
                        Some(at) => {
                            parts.push(keep(&rest[at], value));
                            rest = &rest[at + 1..];
                        }
                        None => parts.push(format!("{lead}{}", self.print(value, indent(lead)))),
                    }
                }
            }
            _ => return None,
        }
        (!parts.is_empty())
            .then(|| [&old[..1], &parts.join(","), closing, &old[old.len() - 1..]].concat())
    }
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    #[test]
    fn an_addition_follows_the_layout_and_its_removal_restores_every_byte() {
        for (source, expected) in [
            (
                "\u{feff}{\r\n\t\"z\" : [1.50, \"\\u00e9\"],\r\n\r\n\t\"a\": {\r\n\t\t\"n\": 1e3\r\n\t}\r\n}\r\n",
                "\u{feff}{\r\n\t\"z\" : [1.50, \"\\u00e9\", 7],\r\n\r\n\t\"a\": {\r\n\t\t\"n\": 1e3,\r\n\t\t\"b\": [\r\n\t\t\ttrue\r\n\t\t]\r\n\t}\r\n}\r\n",
            ),
            (
                r#"{"a":0,"z":[],"a":{"n":1}}"#,
                r#"{"a":0,"z":[7],"a":{"n":1,"b": [true]}}"#,
            ),
        ] {
            let old = Value::Object(parse(source).unwrap());
            let mut new = old.clone();
            new["z"].as_array_mut().unwrap().push(json!(7));
            new["a"]["b"] = json!([true]);
            assert_eq!(rewrite(source, &new), expected);
            assert_eq!(rewrite(expected, &old), source);
        }
    }

    #[test]
    fn empty_files_and_containers_are_filled() {
        for source in ["", " \n", "{}\n", "{ }\n"] {
            assert_eq!(
                rewrite(source, &json!({"a": [1]})),
                "{\n  \"a\": [\n    1\n  ]\n}\n"
            );
        }
    }

    #[test]
    fn a_changed_element_keeps_its_other_members() {
        let source = "{\"l\": [ 1, {\"keep\":  1.0, \"drop\": 2}, 3 ]}";
        assert_eq!(
            rewrite(source, &json!({"l": [1, {"keep": 1.0}]})),
            "{\"l\": [ 1, {\"keep\":  1.0} ]}"
        );
    }
}
