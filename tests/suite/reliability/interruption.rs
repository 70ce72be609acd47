//! A writing command is killed or runs out of disk. Every file is whole, and running it again finishes the job.

use std::collections::BTreeSet;
use std::fs;
use std::os::unix::fs::PermissionsExt;
use std::path::Path;
use std::process::Stdio;
use std::sync::LazyLock;
use std::time::{Duration, Instant};

use regex::Regex;

use super::scenes::{self, Scene};
use super::{after, rounds, with_room};
use crate::support::Repo;

const KILLS: u64 = 4;
const MAP_FILES: [&str; 2] = ["AGENTS.md", "CLAUDE.md"];
/// What is ours in the git directory and can't be made again.
const KEPT_IN_GIT: [&str; 4] = [
    ".git/config",
    ".git/hooks",
    ".git/memory/local",
    ".git/memory/handoffs",
];

/// Names with their sorted lines, without the ids and times that differ from run to run.
type Files = BTreeSet<(String, Vec<String>)>;

fn file(name: &str, content: &str) -> (String, Vec<String>) {
    static VARYING: LazyLock<Regex> = LazyLock::new(|| {
        Regex::new("[0-9]{8}-[0-9]{6}-[0-9a-f]{16}|id:[0-9a-f]{8}|[0-9-]{10}[T ][0-9:]{5,8}")
            .unwrap()
    });
    let mut lines: Vec<String> = VARYING
        .replace_all(content, "*")
        .split_inclusive('\n')
        .map(String::from)
        .collect();
    lines.sort();
    (VARYING.replace_all(name, "*").into(), lines)
}

fn collect(root: &Path, path: &Path, files: &mut Files) {
    let name = path.strip_prefix(root).unwrap().to_str().unwrap();
    if path.is_dir() && name != ".git" {
        fs::read_dir(path)
            .unwrap()
            .for_each(|entry| collect(root, &entry.unwrap().path(), files));
    } else if path.is_file()
        && !name.ends_with(".sample")
        && !name.starts_with(".git/memory/handoffs/.")
    {
        files.insert(file(name, &fs::read_to_string(path).unwrap()));
    }
}

fn files(repo: &Repo) -> Files {
    let mut files = Files::new();
    KEPT_IN_GIT
        .iter()
        .chain(&[""])
        .for_each(|place| collect(&repo.root, &repo.path(place), &mut files));
    files
}

/// The files, with what git makes of them and which hooks it would run.
fn state(repo: &Repo) -> Files {
    let mut state = files(repo);
    let hooks = fs::read_dir(repo.path(".git/hooks"))
        .unwrap()
        .map(|entry| entry.unwrap());
    let modes = hooks.map(|hook| {
        format!(
            "{:?} {:o}\n",
            hook.file_name(),
            hook.metadata().unwrap().permissions().mode()
        )
    });
    state.extend([
        file("status", &(repo.status() + "\n")),
        file("hook modes", &modes.collect::<String>()),
    ]);
    state
}

struct Trial<'a> {
    start: &'a Repo,
    args: Vec<&'a str>,
    old: Files,
    new: Files,
    finished: Files,
    took: Duration,
}

impl<'a> Trial<'a> {
    /// Runs the command undisturbed, to learn what it writes and how long it takes.
    fn new(scene: &'a Scene) -> Self {
        let args: Vec<&str> = scene.args.iter().map(String::as_str).collect();
        let copy = copy_of(&scene.repo);
        let began = Instant::now();
        copy.memory(&args).ok();
        let took = began.elapsed();
        let (old, new) = (files(&scene.repo), files(&copy));
        assert_ne!(old, new, "{args:?} has nothing to do");
        Self {
            start: &scene.repo,
            args,
            old,
            new,
            finished: state(&copy),
            took,
        }
    }

    fn check(&self, repo: &Repo, context: &str) {
        let context = format!("{:?}, {context}", self.args);
        let now = files(repo);
        // Git writes its config one key at a time.
        let torn = now
            .iter()
            .filter(|file| !self.old.contains(file) && !self.new.contains(file));
        let torn: Vec<_> = torn.filter(|(name, _)| name != ".git/config").collect();
        assert!(torn.is_empty(), "{context}: neither old nor new: {torn:#?}");
        let has = |files: &Files, name: &String| files.iter().any(|(other, _)| other == name);
        let lost: Vec<_> = self
            .old
            .iter()
            .filter(|(name, _)| has(&self.new, name) && !has(&now, name))
            .collect();
        assert!(lost.is_empty(), "{context}: lost {lost:#?}");

        // These two add their words each time, and `rm` finds nothing the second time.
        let is_saved = now
            .symmetric_difference(&self.new)
            .all(|(name, _)| MAP_FILES.contains(&name.as_str()));
        if !(is_saved && ["append", "handoff", "rm"].contains(&self.args[0])) {
            let again = repo.memory(&self.args);
            assert!(
                again.code == Some(0) || (is_saved && again.code == Some(1)),
                "{context}: {again:?}"
            );
        }
        repo.memory(&["map"]).ok();
        let end = state(repo);
        let (extra, lacking) = (&end - &self.finished, &self.finished - &end);
        assert!(
            end == self.finished,
            "{context}: ends with {extra:#?} in place of {lacking:#?}"
        );
    }
}

fn copy_of(repo: &Repo) -> Repo {
    repo.world
        .at("")
        .run(
            "sh",
            &[
                "-c",
                "rm -rf copy && cp -pRP \"$0\" copy",
                repo.root.to_str().unwrap(),
            ],
            "",
        )
        .ok();
    repo.world.at("copy")
}

fn kill_at_random(trial: &Trial) {
    for seed in 0..KILLS * rounds() {
        let repo = copy_of(trial.start);
        // A git that outlives the command inherits descriptor 3, so the end of the output waits for it.
        let mut command = repo.command(
            "sh",
            &[
                &["-c", "exec git-memory \"$@\" 3>&1", "sh"],
                &trial.args[..],
            ]
            .concat(),
        );
        let mut child = command
            .stdin(Stdio::null())
            .stdout(Stdio::piped())
            .stderr(Stdio::null())
            .spawn()
            .unwrap();
        std::thread::sleep(trial.took.mul_f64(fastrand::Rng::with_seed(seed).f64()));
        child.kill().unwrap();
        child.wait_with_output().unwrap();
        trial.check(&repo, &format!("killed with seed {seed}"));
    }
}

fn fill_the_disk(trial: &Trial) {
    for blocks in [0, 1, 4] {
        let repo = copy_of(trial.start);
        let ran = with_room(&repo, blocks, &trial.args);
        match ran.code {
            Some(0) => assert_eq!(files(&repo), trial.new, "{ran:?}"),
            _ => assert!(
                matches!(ran.code, Some(1 | 2)) && !ran.stderr.is_empty(),
                "{ran:?}"
            ),
        }
        trial.check(&repo, &format!("with room for {blocks} blocks"));
    }
}

/// Kills the command before each call that changes a file or starts git, one run for each.
fn kill_at_each_call(trial: &Trial) {
    trial
        .start
        .world
        .allow("strace")
        .expect("strace is not installed");
    let mut kills = 0;
    for calls in [
        "write",
        "/^rename",
        "/^unlink",
        "/^mkdir",
        "/chmod",
        "/^symlink",
        "/^clone",
        "vfork",
    ] {
        for number in 1.. {
            let repo = copy_of(trial.start);
            let strace = format!(
                "exec 3>&1; strace -e trace={calls} -e inject={calls}:signal=KILL:when={number}"
            );
            if !after(&repo, &strace, &trial.args)
                .stderr
                .contains("killed by SIGKILL")
            {
                break;
            }
            trial.check(&repo, &format!("killed at {calls} number {number}"));
            kills += 1;
        }
    }
    assert!(kills > 0, "strace can't trace here");
    println!("{kills} kills");
}

fn interrupt(scene: &Scene) {
    let trial = Trial::new(scene);
    fill_the_disk(&trial);
    kill_at_random(&trial);
    if std::env::var_os("GIT_MEMORY_TEST_STRACE").is_some() {
        kill_at_each_call(&trial);
    }
}

macro_rules! interrupt {
    ($($scene:ident),*) => {$(
        #[test]
        fn $scene() {
            interrupt(&scenes::$scene());
        }
    )*};
}

interrupt!(
    add,
    edit,
    append,
    rm,
    verify,
    pin,
    map,
    harvest,
    harvest_amend,
    init,
    init_beside_a_foreign_hook
);
interrupt!(
    accept,
    import,
    tidy,
    build,
    handoff_save,
    hooks_install,
    resolve,
    drift_fix
);

#[test]
fn a_change_that_is_saved_without_its_block_says_so() {
    let Scene { repo, args } = scenes::append();
    with_room(
        &repo,
        1,
        &args.iter().map(String::as_str).collect::<Vec<_>>(),
    )
    .exits(2)
    .says("The facts are saved");
    assert!(repo.texts().concat().contains(&args[2]));
}
