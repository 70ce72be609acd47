use crate::build::derive::{Topic, derive_from};

/// The fact's items without their backticks. Files saved on Windows must give the same.
fn items(files: &[(&str, &str)]) -> Vec<String> {
    let derived = derive_from(Topic::Commands, files);
    assert_eq!(derived.skipped, []);
    let saved: Vec<String> = files
        .iter()
        .map(|(_, text)| format!("\u{feff}{}", text.replace('\n', "\r\n")))
        .collect();
    let windows: Vec<_> = files
        .iter()
        .zip(&saved)
        .map(|((path, _), text)| (*path, text.as_str()))
        .collect();
    assert_eq!(derive_from(Topic::Commands, &windows), derived);
    derived
        .text
        .lines()
        .filter_map(|line| line.strip_prefix("- "))
        .map(|item| item.replace('`', ""))
        .collect()
}

#[test]
fn only_rules_that_always_exist_are_make_targets() {
    let makefile = "URL := http://x\nA ::= b\nB = c:d\n.PHONY: ghost\nzip test: $(SRC:.c=.o) # note: x\n\techo no: x\n\
                    %.o: %.c\nout/app: a\n$(NAME)-x: b\n$(info some words: here)\nlint: FLAGS = -v\nLIST = a \\\nb: c\n\
                    define T\ninner:\nendef\nifdef CI\nupload:\nendif\nvpath %.c src:lib\nexport:\nbuild:: ; X=1 cc\n";
    assert_eq!(
        items(&[("Makefile", makefile)]),
        ["Makefile: make build, make test, make export, make zip"]
    );
}

#[test]
fn just_recipes_show_the_arguments_they_need() {
    let justfile = "set shell := ['sh', '-c']\nalias t := test\nnote := '''\nfake: x\n'''\n# it's: a comment\n\
                    [group('private')]\n@test *args:\n  echo it's: x\n[private]\nhidden:\n_helper:\n[windows]\nmsi:\n\
                    deploy host url='http://x': test\nbuild mode = 'debug':\n";
    assert_eq!(
        items(&[("justfile", justfile)]),
        ["justfile: just build, just test, just deploy HOST"]
    );
}

#[test]
fn scripts_run_through_the_projects_own_manager() {
    let scripts = r#"{"scripts": {"preview": "x", "prebuild": "x", "build": "x", "postinstall": "x", "a;b": "x",
        "test": "echo \"Error: no test specified\" && exit 1"}}"#;
    assert_eq!(
        items(&[("package.json", scripts)]),
        ["package.json: npm run build, npm run preview"]
    );
    assert_eq!(
        items(&[
            ("package.json", r#"{"packageManager": "pnpm@9"}"#),
            ("yarn.lock", ""),
            ("web/package.json", scripts)
        ]),
        ["web/package.json, in its folder: pnpm run build, pnpm run preview"]
    );
    assert!(items(&[("package.json", scripts), ("yarn.lock", "")])[0].contains("yarn run build"));
}

#[test]
fn python_tools_use_the_runner_only_if_it_installs_them() {
    let uv = "[project]\nname = 'a'\n[dependency-groups]\ndev = ['pytest>=8']\nlint = ['ruff']\n[tool.ruff]\n";
    assert_eq!(
        items(&[("pyproject.toml", uv), ("uv.lock", "")]),
        ["pyproject.toml: uv sync, uv run pytest, ruff check"]
    );
    let poetry = "[tool.poetry.group.test.dependencies]\npytest = '*'\n";
    assert_eq!(
        items(&[("pyproject.toml", poetry)]),
        ["pyproject.toml: poetry install, poetry run pytest"]
    );
    assert_eq!(
        items(&[
            ("requirements.txt", "Django==5\n"),
            ("manage.py", "import django"),
            ("tox.ini", "[flake8]")
        ]),
        ["requirements.txt: pip install -r requirements.txt, python manage.py test"]
    );
    assert!(items(&[("pyproject.toml", "[build-system]\n[tool.black]\n")]).is_empty());
}

#[test]
fn compiled_projects_use_their_wrappers_and_examples_do_not_count() {
    let files = [
        ("Cargo.toml", "[workspace]\nmembers = ['core']\n"),
        ("core/Cargo.toml", "[package]\n"),
        ("api/go.mod", "module a\n"),
        ("examples/go.mod", "module b\n"),
        ("pom.xml", "<project xmlns='urn:x'/>"),
        ("mvnw", ""),
        ("build.gradle", "plugins {\n  id 'java'\n}\n"),
    ];
    let expected = [
        "Cargo.toml: cargo build --workspace, cargo test --workspace",
        "pom.xml: ./mvnw package, ./mvnw test, ./mvnw verify",
        "build.gradle: gradle build, gradle test, gradle check",
        "api/go.mod, in its folder: go build ./..., go test ./...",
    ];
    assert_eq!(items(&files), expected);
    assert_eq!(
        items(&[("build.gradle", "plugins {\n  id 'java' apply false\n}")]),
        ["build.gradle: gradle tasks"]
    );
}

#[test]
fn a_broken_file_is_named_with_its_cause() {
    for (path, text, cause) in [
        ("Cargo.toml", "\n[package", "line 2"),
        ("package.json", "{\"scripts\": []}", "not an object"),
        ("go.mod", "go 1.22", "`module`"),
        ("pom.xml", "<html/>", "`project`"),
        ("Makefile", "ifdef X\ntest:\n", "`endif`"),
        ("Makefile", "A = b\rtest:\r", "CR alone"),
        ("justfile", "a := 'b\ntest:\n", "never closed"),
        (
            "build.gradle",
            "<<<<<<< a\n=======\n>>>>>>> b\n",
            "conflict markers",
        ),
    ] {
        let derived = derive_from(Topic::Commands, &[(path, text)]);
        assert!(
            derived.text.is_empty() && derived.skipped[0].cause.contains(cause),
            "{derived:?}"
        );
    }
}
