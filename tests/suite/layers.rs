//! Holds the source to the layers in `docs/architecture.md`.

use std::fs;
use std::path::{Path, PathBuf};

fn sources(path: &Path) -> Vec<PathBuf> {
    match fs::read_dir(path) {
        Ok(entries) => entries
            .flat_map(|entry| sources(&entry.unwrap().path()))
            .collect(),
        Err(_) => Vec::from_iter(
            path.extension()
                .is_some_and(|extension| extension == "rs")
                .then(|| path.into()),
        ),
    }
}

/// The top-level modules that a file names after `crate::`.
fn imports(source: &str) -> Vec<&str> {
    let lists = source
        .split("crate::")
        .skip(1)
        .map(|rest| match rest.strip_prefix('{') {
            Some(list) => list.split('}').next().unwrap(),
            None => rest.split(|c: char| !c.is_alphanumeric()).next().unwrap(),
        });
    lists
        .flat_map(|list| list.split(','))
        .map(|path| path.split("::").next().unwrap().trim())
        .collect()
}

#[test]
fn imports_point_down() {
    let root = Path::new(env!("CARGO_MANIFEST_DIR"));
    let page = fs::read_to_string(root.join("docs/architecture.md")).unwrap();
    let layers: Vec<&str> = page
        .lines()
        .filter_map(|row| row.split('|').nth(2))
        .filter(|cell| cell.contains('`'))
        .collect();
    let layer = |module: &str| {
        layers
            .iter()
            .position(|modules| modules.contains(&format!("`{module}`")))
    };
    for path in sources(&root.join("src"))
        .into_iter()
        .filter(|path| !path.ends_with("main.rs"))
    {
        let top = path
            .strip_prefix(root.join("src"))
            .unwrap()
            .iter()
            .next()
            .unwrap()
            .to_str()
            .unwrap();
        let own =
            layer(top.trim_end_matches(".rs")).unwrap_or_else(|| panic!("{top} is in no layer"));
        for module in imports(&fs::read_to_string(&path).unwrap()) {
            assert!(
                layer(module).is_none_or(|other| other >= own),
                "{} imports {module}",
                path.display()
            );
        }
    }
}
