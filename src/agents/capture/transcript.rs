//! The words that a person and an agent exchanged, from any engine's transcript. Pure.
//!
//! The formats are unstable, so a line that isn't recognised is passed over. So are tools' calls and
//! results: they are most of the bytes, and the part that strangers can write.

use serde_json::Value;

use crate::fact;

const BYTES: usize = 24 << 10;

/// Engines put their own text, and ours, into the user's turns.
const INJECTED: [&str; 8] = [
    "<system-reminder>",
    "<environment_context>",
    "<user_instructions>",
    "<session_context>",
    "<local-command-",
    "<task-notification>",
    "# AGENTS.md instructions",
    "From this repository's memory",
];

/// The end of the conversation in `jsonl`, without credentials. `last_answer` may not be in the file yet.
pub fn tail(jsonl: &str, last_answer: Option<&str>) -> String {
    let lines = jsonl
        .lines()
        .filter_map(|line| serde_json::from_str(line.trim_start_matches(crate::text::BOM)).ok());
    let mut turns: Vec<String> = lines.filter_map(|line| turn(&line)).collect();
    turns.extend(
        last_answer
            .map(str::trim)
            .filter(|words| !words.is_empty())
            .map(|words| format!("Agent: {words}")),
    );
    // Gemini writes a message again each time that it gains a tool call.
    turns.dedup();
    // Cutting first could leave half of a credential, which no longer looks like one.
    let whole = fact::redact(&turns.join("\n\n"));
    let start = (whole.len().saturating_sub(BYTES)..)
        .find(|&start| whole.is_char_boundary(start))
        .unwrap_or(0);
    whole[start..].into()
}

fn turn(line: &Value) -> Option<String> {
    let message = ["message", "payload"]
        .into_iter()
        .map(|key| &line[key])
        .find(|inner| inner.is_object())
        .unwrap_or(line);
    let speaker = match [&message["role"], &line["role"], &line["type"]]
        .into_iter()
        .find_map(Value::as_str)?
    {
        _ if line["isMeta"] == true => return None,
        "user" | "USER_INPUT" => "Person",
        "assistant" | "gemini" | "PLANNER_RESPONSE" => "Agent",
        _ => return None,
    };
    let parts: Vec<&str> = match &message["content"] {
        Value::Array(blocks) => blocks
            .iter()
            .filter_map(|block| block["text"].as_str())
            .collect(),
        other => vec![other.as_str()?],
    };
    let is_spoken =
        |part: &&str| !part.is_empty() && !INJECTED.iter().any(|opening| part.starts_with(opening));
    // Gemini puts hooks' text before the person's words, or in a part of its own.
    let own = parts
        .into_iter()
        .filter_map(|part| part.rsplit("</hook_context>").next());
    let words = own
        .map(str::trim)
        .filter(is_spoken)
        .collect::<Vec<_>>()
        .join("\n");
    (!words.is_empty()).then(|| format!("{speaker}: {words}"))
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    #[test]
    fn each_engine_gives_only_what_was_said() {
        for lines in [
            [
                json!({"type": "user", "message": {"role": "user", "content": "Why?"}}),
                json!({"type": "user", "message": {"role": "user", "content": [{"type": "tool_result", "content": "x"}]}}),
                json!({"type": "assistant", "message": {"role": "assistant", "content": [{"text": "Because."}]}}),
            ],
            [
                json!({"type": "response_item", "payload": {"role": "developer", "content": [{"text": "x"}]}}),
                json!({"payload": {"role": "user", "content": [{"text": "<environment_context>x"}, {"text": "Why?"}]}}),
                json!({"type": "event_msg", "payload": {"type": "agent_message", "message": "x"}}),
            ],
            [
                json!({"$set": {}}),
                json!({"type": "user", "content": [{"text": "<hook_context>x</hook_context>\n\nWhy?"}]}),
                json!({"type": "gemini", "content": "Because."}),
            ],
            [
                json!(3),
                json!({"role": "user", "message": {"content": [{"text": "Why?"}]}}),
                json!(null),
            ],
        ] {
            let jsonl = format!(
                "half a line\"}}\n{}\r\n",
                lines.map(|line| line.to_string()).join("\r\n")
            );
            assert_eq!(
                tail(&jsonl, Some("Because.")),
                "Person: Why?\n\nAgent: Because."
            );
        }
    }

    #[test]
    fn the_cut_leaves_no_piece_of_a_credential() {
        let token = format!("ghp{}{}", '_', "aB3".repeat(12));
        let cut = tail("", Some(&format!("{token} {}", "界".repeat(BYTES / 3 - 6))));
        assert!(cut.len() <= BYTES && !cut.contains("aB3"));
    }
}
