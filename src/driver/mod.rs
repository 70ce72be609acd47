//! The merge driver that git calls.
//!
//! The index and the work tree are half-updated while it runs, so it reads only commits.

use std::cmp::Ordering;
use std::fs::{self, File};
use std::path::PathBuf;

use clap::Args;

use crate::error::{IoContext, Result};
use crate::git::{Objects, Repo};
use crate::merge::{self, Markers, Merged, Sides};
use crate::ops::merge::{self as ops, Integration};
use crate::store::Snapshot;
use crate::ui::{Outcome, Ui};
use crate::{limits, map, report, text};

/// Merge a fact or a map file (called by git)
///
/// Writes the result over OURS. Exits 0 if it is clean and 10 if it holds conflict markers. On any
/// other status OURS is untouched, and the configured command line falls back to `git merge-file`.
#[derive(Args)]
pub struct DriverArgs {
    /// The common ancestor (%O)
    base: PathBuf,
    /// Our version (%A)
    ours: PathBuf,
    /// Their version (%B)
    theirs: PathBuf,
    /// The length of conflict markers (%L)
    #[arg(default_value_t = 7, value_parser = clap::value_parser!(u16).range(1..))]
    marker_size: u16,
    /// The file's path (%P), then the labels of the base, ours and theirs (%S %X %Y)
    #[arg(allow_hyphen_values = true, trailing_var_arg = true)]
    names: Vec<std::ffi::OsString>,
}

pub fn run(ui: &mut Ui, args: &DriverArgs) -> Result<Outcome> {
    ui.sign_remarks();
    let names: Vec<_> = args
        .names
        .iter()
        .map(|name| name.to_string_lossy())
        .collect();
    // Git 2.39 passes the placeholders for the labels as they are.
    let name = |index: usize| {
        names
            .get(index)
            .map(|name| &**name)
            .filter(|name| !matches!(*name, "%S" | "%X" | "%Y"))
    };
    let path = name(0).unwrap_or("the file");
    let read = |file: &PathBuf| {
        File::open(file)
            .and_then(|file| limits::MAP_FILE.read(file))
            .on("merge", path)
    };
    let files = Sides {
        base: read(&args.base)?,
        ours: read(&args.ours)?,
        theirs: read(&args.theirs)?,
    };
    let files = files.as_ref().map(String::as_str);

    // `git merge-tree` also runs the driver in a bare repository.
    let repo = Repo::discover().ok();
    let objects = repo.as_ref().and_then(|repo| repo.objects().ok());
    let history = repo.as_ref().zip(objects.as_ref());
    let markers = ops::markers(
        repo.as_ref(),
        args.marker_size.into(),
        Sides {
            base: name(1),
            ours: name(2),
            theirs: name(3),
        },
    );

    let merged = match merge_fact(history, path, files, &markers) {
        Some(merged) => merged,
        None => merge_map(ui, history, path, files, &markers)?
            .map_or_else(|| ops::merge_text(files, &markers), Ok)?,
    };
    // The fallback must find ours whole if this fails.
    let scratch = args.ours.with_extension("git-memory");
    let written = fs::write(&scratch, &merged.text).and_then(|()| fs::rename(&scratch, &args.ours));
    written
        .inspect_err(|_| drop(fs::remove_file(&scratch)))
        .on("write the merge of", path)?;
    if !merged.clean && is_false_rename(files) {
        ui.remark(format!(
            "Git took two different facts for a rename at {path}. Run `git memory resolve`."
        ));
    }
    Ok(if merged.clean {
        Outcome::Success
    } else {
        Outcome::Conflict
    })
}

/// `None` if a side is not a readable fact.
fn merge_fact(
    history: Option<(&Repo, &Objects)>,
    path: &str,
    files: Sides<&str>,
    markers: &Markers,
) -> Option<Merged> {
    files
        .map(|file| limits::FACT_FILE.admit(file.len()).ok())
        .transpose()?;
    let later = |one: &str, other: &str| {
        history.map_or(Ordering::Equal, |(repo, objects)| {
            ops::later(repo, objects, one, other)
        })
    };
    let merged = merge::merge_fact(files, &later, markers)?;
    let from_shared = history
        .filter(|_| !merged.clean)
        .and_then(|(repo, objects)| {
            Integration::under_way(repo, objects, path, files, markers)?.merge_from_shared(
                path,
                files.ours,
                files.theirs,
            )
        });
    Some(from_shared.map_or(merged, |text| Merged { text, clean: true }))
}

fn is_false_rename(files: Sides<&str>) -> bool {
    let ids = files.map(|file| {
        crate::fact::Fact::parse(file, "unnamed")
            .ok()
            .flatten()
            .map(|fact| fact.id)
    });
    ids.ours
        .zip(ids.theirs)
        .is_some_and(|(ours, theirs)| ours.identity() != theirs.identity())
}

/// `None` if no side has a block, or if markers are damaged.
fn merge_map(
    ui: &mut Ui,
    history: Option<(&Repo, &Objects)>,
    path: &str,
    files: Sides<&str>,
    markers: &Markers,
) -> Result<Option<Merged>> {
    let inner = |file| {
        Some(map::locate(file).ok()?.map_or_else(String::new, |block| {
            text::clean(&file[block.inner]).into_owned()
        }))
    };
    let Some(blocks) = files
        .map(inner)
        .transpose()
        .filter(|blocks| !(blocks.ours.is_empty() && blocks.theirs.is_empty()))
    else {
        return Ok(None);
    };
    let blocks = blocks.as_ref().map(String::as_str);
    let integration = history
        .and_then(|(repo, objects)| Integration::under_way(repo, objects, path, files, markers));
    let content = match integration.and_then(|integration| integration.block().ok()) {
        Some(exact) => exact,
        None => {
            let settings = history.and_then(|(repo, objects)| {
                Some(
                    Snapshot::of_commit(repo, objects, repo.head?)
                        .ok()?
                        .settings,
                )
            });
            merge::merge_entries(blocks, settings.unwrap_or_default().map.bytes)
        }
    };
    let mut typed: Vec<&str> = Vec::new();
    for block in [blocks.ours, blocks.theirs] {
        let lines =
            map::unexplained_lines(block, &[&content, &map::Layout::parse(block).to_string()]);
        typed.extend(
            lines
                .into_iter()
                .filter(|line| !typed.contains(line))
                .collect::<Vec<_>>(),
        );
    }
    report::typed_lines(ui, path, typed);
    merge::merge_prose(files, &content, |prose| ops::merge_text(prose, markers))
}
