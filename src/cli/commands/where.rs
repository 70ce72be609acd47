//! `where`.

use clap::Args;

use crate::cli::common;
use crate::cli::ui::{Outcome, Ui};
use crate::error::Result;

/// Print the path of the store, or of one fact's file
#[derive(Args)]
pub struct WhereArgs {
    /// Any unique prefix of an id or of its hex part
    id: Option<String>,
    /// Print {root, store, local, maps} as JSON, or with an id {paths}
    #[arg(long)]
    json: bool,
}

pub fn cmd_where(ui: &mut Ui, args: &WhereArgs) -> Result<Outcome> {
    let workspace = common::open(ui)?;
    let absolute = |path: &str| workspace.root.join(path).to_string_lossy().into_owned();
    let store = absolute(&workspace.settings.dir);
    match &args.id {
        Some(id) => {
            let paths: Vec<String> = workspace
                .store()?
                .find(id)?
                .paths
                .iter()
                .map(|path| absolute(path))
                .collect();
            if args.json {
                ui.json(&serde_json::json!({ "paths": paths }))
            } else {
                ui.out(paths.join("\n"))
            }
        }
        None if args.json => {
            let maps: Vec<String> = crate::block::work_tree_targets(&workspace)?
                .iter()
                .map(|target| absolute(&target.path))
                .collect();
            let (root, local) = (workspace.root.to_string_lossy(), workspace.local_dir());
            ui.json(
                &serde_json::json!({ "root": root, "store": store, "local": local.to_string_lossy(), "maps": maps }),
            );
        }
        None => ui.out(store),
    }
    Ok(Outcome::Success)
}
