//! Which documents are checked when none is named, and where each stands. Pure.

use crate::code::instructions::RulesFile;

/// Instructions in these are written for some other repository.
const FOREIGN: [&str; 9] = [
    "assets",
    "node_modules",
    "vendor",
    "third_party",
    "fixtures",
    "__fixtures__",
    "testdata",
    "template",
    "templates",
];

pub fn is_instructions(path: &str) -> bool {
    // The story of a solved problem is about the code as it was then.
    RulesFile::recognise(path).is_some_and(|file| !file.is_solution)
        && !path.split('/').any(|folder| FOREIGN.contains(&folder))
}

/// The folders that a path in the document at `path` may start from: its own, then each above it.
pub fn bases(path: &str) -> Vec<&str> {
    let above = path.rmatch_indices('/').map(|(end, _)| &path[..end]);
    above.chain([""]).collect()
}
