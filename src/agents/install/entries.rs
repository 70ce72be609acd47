//! Our entries in an engine's settings: adding them, finding them and taking them out. Pure.

use serde_json::{Map, Value, json};

use crate::agents::engine::{Engine, Event};

type Object = Map<String, Value>;

/// The name of the MCP server, and of Antigravity's group of hooks.
pub const NAME: &str = "git-memory";
const SERVERS: &str = "mcpServers";
/// The first start in a clone works out the drift of every fact, with no cache.
const TIMEOUT_SECONDS: u32 = 30;

/// Codex keeps its servers in TOML, which we can't rewrite without losing comments.
pub const CODEX_SERVER: &str =
    "[mcp_servers.git-memory]\ncommand = \"git\"\nargs = [\"memory\", \"mcp\"]";

/// A key whose value is not of the type that the engine documents.
#[derive(Debug, thiserror::Error)]
#[error("`{0}` is not {1}")]
pub struct WrongShape(&'static str, &'static str);

fn events_key(engine: Engine) -> &'static str {
    if engine == Engine::Antigravity {
        NAME
    } else {
        "hooks"
    }
}

fn entry(engine: Engine, event: Event) -> Value {
    // Without the binary git fails, and an engine would show that on every turn, or block.
    let command = format!(
        "git memory agent-hook {} {} 2>/dev/null || true",
        engine.as_str(),
        event.name
    );
    let mut handler = match engine {
        Engine::Gemini => {
            json!({ "name": NAME, "type": "command", "command": command, "timeout": TIMEOUT_SECONDS * 1000 })
        }
        _ => json!({ "type": "command", "command": command, "timeout": TIMEOUT_SECONDS }),
    };
    match (engine, event.matcher) {
        (Engine::Cursor | Engine::Antigravity, None) => handler,
        (Engine::Cursor, Some(matcher)) => {
            handler["matcher"] = matcher.into();
            handler
        }
        (_, Some(matcher)) => json!({ "matcher": matcher, "hooks": [handler] }),
        (_, None) => json!({ "hooks": [handler] }),
    }
}

fn command(handler: &Value) -> &str {
    handler["command"].as_str().unwrap_or_default()
}

/// Whether a handler, or one in a group, runs us in any way.
fn calls_us(entry: &Value) -> bool {
    command(entry).contains("memory agent-hook")
        || entry["hooks"]
            .as_array()
            .is_some_and(|group| group.iter().any(calls_us))
}

/// A command that someone has built around ours is theirs.
fn is_ours(handler: &Value) -> bool {
    let rest = command(handler).strip_prefix("git memory agent-hook ");
    rest.is_some_and(|rest| !rest.trim_end_matches("|| true").contains([';', '&', '|']))
}

/// The events that don't call us yet.
pub fn missing_hooks(settings: &Object, engine: Engine) -> Vec<Event> {
    let hooked = |event: &Event| {
        settings.get(events_key(engine))?[event.name]
            .as_array()?
            .iter()
            .find(|entry| calls_us(entry))
    };
    engine
        .hooked_events()
        .into_iter()
        .filter(|event| hooked(event).is_none())
        .collect()
}

/// Hooks the events that don't call us yet. An entry that someone has adjusted stays as it is.
pub fn add_hooks(settings: &mut Object, engine: Engine) -> Result<(), WrongShape> {
    if engine == Engine::Cursor {
        settings.entry("version").or_insert(1.into());
    }
    for event in missing_hooks(settings, engine) {
        let list = object_at(settings, events_key(engine))?
            .entry(event.name)
            .or_insert(json!([]));
        list.as_array_mut()
            .ok_or(WrongShape(event.name, "a list"))?
            .push(entry(engine, event));
    }
    Ok(())
}

/// Removes our handlers, and each container that held nothing else.
pub fn remove_hooks(settings: &mut Object, engine: Engine) {
    /// Whether anything of `list` is left, or it was empty before.
    fn strip(list: &mut Value) -> bool {
        let Some(entries) = list.as_array_mut().filter(|entries| !entries.is_empty()) else {
            return true;
        };
        entries.retain_mut(|entry| !is_ours(entry) && entry.get_mut("hooks").is_none_or(strip));
        !entries.is_empty()
    }
    let emptied = prune(settings, events_key(engine), |events| {
        events.retain(|_, list| strip(list))
    });
    if emptied && engine == Engine::Cursor && settings.keys().eq(["version"]) {
        settings.clear();
    }
}

pub fn has_server(settings: &Object) -> bool {
    settings
        .get(SERVERS)
        .and_then(Value::as_object)
        .is_some_and(|servers| servers.values().any(serves_us))
}

fn serves_us(server: &Value) -> bool {
    server["args"] == json!(["memory", "mcp"])
        || (command(server).ends_with(NAME) && server["args"] == json!(["mcp"]))
}

pub fn add_server(settings: &mut Object, engine: Engine) -> Result<(), WrongShape> {
    if !has_server(settings) {
        let mut server = json!({ "command": "git", "args": ["memory", "mcp"] });
        if engine == Engine::Cursor {
            server["type"] = "stdio".into();
        }
        object_at(settings, SERVERS)?.entry(NAME).or_insert(server);
    }
    Ok(())
}

pub fn remove_server(settings: &mut Object) {
    prune(settings, SERVERS, |servers| {
        servers.retain(|name, server| name != NAME || !serves_us(server))
    });
}

fn object_at<'a>(
    settings: &'a mut Object,
    key: &'static str,
) -> Result<&'a mut Object, WrongShape> {
    settings
        .entry(key)
        .or_insert(json!({}))
        .as_object_mut()
        .ok_or(WrongShape(key, "an object"))
}

/// Applies `remove` to the object at `key`. If that empties it, drops it and returns true.
fn prune(settings: &mut Object, key: &str, remove: impl FnOnce(&mut Object)) -> bool {
    let Some(object) = settings
        .get_mut(key)
        .and_then(Value::as_object_mut)
        .filter(|object| !object.is_empty())
    else {
        return false;
    };
    remove(object);
    object.is_empty() && settings.shift_remove(key).is_some()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_our_handlers_are_removed() {
        let theirs = json!({ "command": "git memory agent-hook claude Stop && notify" });
        let ours = json!({ "command": "git memory agent-hook claude Stop --agent docs 2>/dev/null || true" });
        let mut settings = json!({ "hooks": { "Stop": [{ "hooks": [ours, theirs] }, { "hooks": [] }], "Other": [] } });
        remove_hooks(settings.as_object_mut().unwrap(), Engine::Claude);
        assert_eq!(
            settings,
            json!({ "hooks": { "Stop": [{ "hooks": [theirs] }, { "hooks": [] }], "Other": [] } })
        );
    }
}
