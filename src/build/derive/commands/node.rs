//! The scripts of a package.json, with the package manager that the project uses.

use serde_json::Value;

use super::{Commands, Folder, tasks};

const LOCK_FILES: [(&str, &str); 6] = [
    ("pnpm-lock.yaml", "pnpm"),
    ("pnpm-workspace.yaml", "pnpm"),
    ("yarn.lock", "yarn"),
    ("bun.lock", "bun"),
    ("bun.lockb", "bun"),
    ("package-lock.json", "npm"),
];

/// Steps that the package manager runs by itself, as it does their `pre` and `post` forms.
const LIFECYCLE: [&str; 7] = [
    "install",
    "uninstall",
    "prepare",
    "prepublishOnly",
    "pack",
    "publish",
    "version",
];

pub(super) fn read(folder: &Folder, text: &str) -> Commands {
    let package: Value = serde_json::from_str(text).map_err(|fault| fault.to_string())?;
    let scripts = match package
        .as_object()
        .ok_or("it is not a JSON object")?
        .get("scripts")
    {
        None | Some(Value::Null) => return Ok(Vec::new()),
        Some(scripts) => scripts.as_object().ok_or("`scripts` is not an object")?,
    };
    let is_automatic = |name: &str| {
        let step = name
            .strip_prefix("pre")
            .or_else(|| name.strip_prefix("post"));
        LIFECYCLE.contains(&name)
            || step.is_some_and(|step| LIFECYCLE.contains(&step) || scripts.contains_key(step))
    };
    // `npm init` writes a test script that only fails.
    let does_something = |body: &Value| {
        body.as_str()
            .is_some_and(|body| !body.is_empty() && !body.contains("no test specified"))
    };
    let offered = scripts
        .iter()
        .filter(|(name, body)| !name.contains(' ') && !is_automatic(name) && does_something(body));
    let manager = folder.and_top().iter().find_map(manager).unwrap_or("npm");
    Ok(tasks(
        &format!("{manager} run"),
        offered.map(|(name, _)| name),
    ))
}

fn manager(folder: &Folder) -> Option<&'static str> {
    let package: Value = serde_json::from_str(&folder.glance("package.json")).unwrap_or_default();
    let declared = package["packageManager"]
        .as_str()
        .and_then(|name| name.split('@').next());
    let named = LOCK_FILES
        .iter()
        .find(|(_, manager)| Some(*manager) == declared);
    named
        .or_else(|| LOCK_FILES.iter().find(|(file, _)| folder.has(file)))
        .map(|(_, manager)| *manager)
}
