//! How a Python project is installed, and the tools that it has configured.

use toml::Value;

use super::{Commands, Folder, parse_toml};

/// How a project's environment is made and entered.
#[derive(Default)]
struct Environment {
    install: Option<&'static str>,
    /// What runs a command inside it, with its trailing space.
    runner: &'static str,
    /// The requirements that `install` brings without being asked.
    packages: Vec<String>,
}

pub(super) fn pyproject(folder: &Folder, text: &str) -> Commands {
    let project = parse_toml(text)?;
    let has = |path: &str| at(&project, path).is_some();
    let locked =
        |file: &str| has("project") && folder.and_top().iter().any(|folder| folder.has(file));
    // A `build-system` alone can be waiting for a setup.py that another build generates.
    let is_described = has("project") || folder.glance("setup.cfg").contains("[metadata]");
    let mut lists = vec!["project.dependencies".to_owned()];
    let (install, runner) = if has("tool.poetry") || locked("poetry.lock") {
        let groups = at(&project, "tool.poetry.group")
            .and_then(Value::as_table)
            .into_iter()
            .flatten();
        let installed = groups
            .filter(|(_, group)| group.get("optional").and_then(Value::as_bool) != Some(true));
        lists.extend(installed.map(|(name, _)| format!("tool.poetry.group.{name}.dependencies")));
        lists
            .extend(["tool.poetry.dependencies", "tool.poetry.dev-dependencies"].map(String::from));
        (Some("poetry install"), "poetry run ")
    } else if locked("uv.lock") {
        let groups =
            at(&project, "tool.uv.default-groups").map_or_else(|| vec!["dev".into()], names);
        lists.extend(
            groups
                .iter()
                .map(|group| format!("dependency-groups.{group}")),
        );
        lists.push("tool.uv.dev-dependencies".into());
        (Some("uv sync"), "uv run ")
    } else if locked("pdm.lock") {
        (Some("pdm install"), "pdm run ")
    } else if folder.has("Pipfile") {
        (Some("pipenv install --dev"), "")
    } else if (has("build-system") && is_described) || folder.has("setup.py") {
        (Some("pip install -e ."), "")
    } else if folder.has("requirements.txt") {
        (Some("pip install -r requirements.txt"), "")
    } else {
        (has("project").then_some("pip install -e ."), "")
    };
    let packages = lists
        .iter()
        .filter_map(|list| at(&project, list))
        .flat_map(names)
        .collect();
    Ok(commands(
        folder,
        &Environment {
            install,
            runner,
            packages,
        },
        Some(&project),
    ))
}

pub(super) fn pipfile(folder: &Folder, text: &str) -> Commands {
    let pipfile = parse_toml(text)?;
    let packages = ["packages", "dev-packages"]
        .iter()
        .filter_map(|list| pipfile.get(list))
        .flat_map(names)
        .collect();
    Ok(commands(
        folder,
        &Environment {
            install: Some("pipenv install --dev"),
            runner: "pipenv run ",
            packages,
        },
        None,
    ))
}

pub(super) fn setup(folder: &Folder, text: &str) -> Commands {
    // Not every script of that name is a package's.
    let install = ["setuptools", "distutils"]
        .iter()
        .any(|name| text.contains(name))
        .then_some("pip install -e .");
    Ok(commands(
        folder,
        &Environment {
            install,
            ..Environment::default()
        },
        None,
    ))
}

pub(super) fn requirements(folder: &Folder, text: &str) -> Commands {
    let packages = text.lines().map(String::from).collect();
    Ok(commands(
        folder,
        &Environment {
            install: Some("pip install -r requirements.txt"),
            runner: "",
            packages,
        },
        None,
    ))
}

fn commands(folder: &Folder, environment: &Environment, project: Option<&Value>) -> Vec<String> {
    let has = |path: &str| project.and_then(|project| at(project, path)).is_some();
    let installs = |package: &str| {
        let name = |requirement: &str| {
            requirement
                .trim()
                .split(|c: char| !c.is_alphanumeric() && !"-_.".contains(c))
                .next()
                .map(str::to_lowercase)
        };
        environment
            .packages
            .iter()
            .any(|requirement| name(requirement).as_deref() == Some(package))
    };
    let uses_pytest = has("tool.pytest")
        || installs("pytest")
        || ["pytest.ini", "conftest.py", "tests/conftest.py"]
            .iter()
            .any(|file| folder.has(file))
        || folder.glance("setup.cfg").contains("[tool:pytest]");
    let knows_its_files = ["files", "packages", "modules"]
        .iter()
        .any(|key| has(&format!("tool.mypy.{key}")));
    let tools = [
        (uses_pytest, "pytest", "pytest"),
        (
            !uses_pytest && folder.glance("manage.py").contains("django"),
            "django",
            "python manage.py test",
        ),
        (
            has("tool.tox") || folder.glance("tox.ini").contains("[testenv"),
            "tox",
            "tox",
        ),
        (folder.has("noxfile.py"), "nox", "nox"),
        (
            has("tool.ruff") || folder.has("ruff.toml") || folder.has(".ruff.toml"),
            "ruff",
            "ruff check",
        ),
        (
            has("tool.mypy"),
            "mypy",
            if knows_its_files { "mypy" } else { "mypy ." },
        ),
    ];
    // Through the runner, a tool that the environment lacks would not be found.
    let run = |(_, package, command)| {
        format!(
            "{}{command}",
            if installs(package) {
                environment.runner
            } else {
                ""
            }
        )
    };
    environment
        .install
        .map(String::from)
        .into_iter()
        .chain(tools.into_iter().filter(|tool| tool.0).map(run))
        .collect()
}

fn at<'a>(value: &'a Value, path: &str) -> Option<&'a Value> {
    path.split('.').try_fold(value, |value, key| value.get(key))
}

/// The strings of a list, or the keys of a table.
fn names(value: &Value) -> Vec<String> {
    match value {
        Value::Array(items) => items
            .iter()
            .filter_map(Value::as_str)
            .map(String::from)
            .collect(),
        Value::Table(table) => table.keys().cloned().collect(),
        _ => Vec::new(),
    }
}
