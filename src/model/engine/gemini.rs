//! Gemini CLI as our model.

use std::path::Path;
use std::process::Command;
use std::{fs, io};

use serde_json::Value;

use super::runner::{Run, Runner, user_dir};
use crate::error::{IoContext, Result, if_exists};
use crate::model::process::Ended;

pub const RUNNER: Runner = Runner {
    program: "gemini",
    add_arguments,
    inlines_files: true,
    reply,
    clean_up,
};

/// It has no flag for its tools, and its plan mode approves its own exit when run headless.
const NO_TOOLS: &str = r#"
[[rule]]
toolName = "*"
decision = "deny"
priority = 998
"#;
const READING: &str = r#"
[[rule]]
toolName = ["read_file", "glob", "grep_search"]
decision = "allow"
priority = 999
"#;

fn add_arguments(command: &mut Command, run: &Run) -> Result<()> {
    let policy = run.scratch.join("policy.toml");
    let rules = [
        NO_TOOLS,
        if run.purpose.reads_files() {
            READING
        } else {
            ""
        },
    ];
    fs::write(&policy, rules.concat()).on("write", &policy)?;
    command.args([
        "-p",
        "Follow the instructions above.",
        "--output-format",
        "json",
        "--skip-trust",
    ]);
    // The policy only hides the tools of the user's servers and extensions, which would still start.
    command.args(["--allowed-mcp-server-names", "none", "-e", "none"]);
    command.arg("--policy").arg(policy);
    if run.purpose.wants_small_model() {
        command.args(["-m", "flash"]);
    }
    Ok(())
}

/// An answer is JSON on stdout. An error is JSON at the end of either stream, below any warnings.
fn reply(ended: &Ended) -> Result<String, String> {
    let (out, err) = (last_object(&ended.stdout), last_object(&ended.stderr));
    if let Some(cause) = [&out, &err]
        .iter()
        .find_map(|object| object["error"]["message"].as_str())
    {
        return Err(cause.into());
    }
    match (ended.plain_reply()?, out["response"].as_str()) {
        (_, Some(response)) if out["error"].is_null() => Ok(response.into()),
        (printed, _) => Err(printed),
    }
}

/// The JSON object with which `output` ends, else null.
fn last_object(output: &str) -> Value {
    let start = output.rfind("\n{").unwrap_or(0);
    serde_json::from_str(&output[start..]).unwrap_or(Value::Null)
}

/// It keeps a transcript for each working folder, under a name of its own choosing, and can't be told
/// not to. Beside it, `.project_root` holds the path of that folder.
fn clean_up(run: &Run) -> io::Result<()> {
    let Some(home) = user_dir("GEMINI_CLI_HOME", "") else {
        return Ok(());
    };
    let real = run.directory.canonicalize()?;
    for kept in [".gemini/tmp", ".gemini/history"] {
        for entry in if_exists(fs::read_dir(home.join(kept)))?
            .into_iter()
            .flatten()
        {
            let folder = entry?.path();
            let owner = if_exists(fs::read_to_string(folder.join(".project_root")))?;
            if owner.is_some_and(|owner| [run.directory, &real].contains(&Path::new(owner.trim())))
            {
                fs::remove_dir_all(folder)?;
            }
        }
    }
    Ok(())
}
