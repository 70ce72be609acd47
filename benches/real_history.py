#!/usr/bin/env python3
"""Times drift and the hooks on real histories, in the cases that a generated one hides.

LONG is a clone of a long history whose last commit adds only a store of facts. WIDE is one with a
store and a `src/` folder. Both are cloned into a scratch folder and left as they are.

A case runs twice: as a user would see it, and without a budget, which shows what the whole answer
costs. CPU time and peak memory include the runs of git.
"""

import argparse
import fcntl
import json
import os
import shutil
import subprocess
import tempfile
import time
import uuid
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

NEW_COMMITS = 200
COMMON_NAME = "the_repository"


@dataclass
class Cost:
    seconds: float
    cpu: float
    mebibytes: float
    output: str


class Clone:
    """A scratch repository, with a HOME and a PATH of its own."""

    def __init__(self, root: Path, env: dict[str, str]) -> None:
        self.root, self.env = root, env

    def git(self, *args: str) -> str:
        done = subprocess.run(["git", *args], cwd=self.root, env=self.env, capture_output=True, text=True, check=True)
        return done.stdout.strip()

    def commit(self) -> None:
        self.git("add", "-A")
        self.git("commit", "-qm", "Change")

    def measure(self, args: list[str], stdin: str = "", budget: bool = True) -> Cost:
        env = self.env if budget else self.env | {"GIT_MEMORY_TEST_BUDGET": "none"}
        with tempfile.TemporaryFile("w+") as given, tempfile.TemporaryFile("w+") as said:
            given.write(stdin)
            given.seek(0)
            start = time.perf_counter()
            child = subprocess.Popen(args, cwd=self.root, env=env, stdin=given, stdout=said, stderr=said)
            _, status, usage = os.wait4(child.pid, 0)
            seconds = time.perf_counter() - start
            child.returncode = os.waitstatus_to_exitcode(status)
            said.seek(0)
            output = said.read()
        # `drift` exits 1 when it finds some.
        if child.returncode not in (0, int("drift" in args)):
            raise RuntimeError(f"{args} failed: {output}")
        return Cost(seconds, usage.ru_utime + usage.ru_stime, usage.ru_maxrss / 1024, output)

    def drift(self) -> Cost:
        return self.measure(["git-memory", "drift", "--json"])

    def start_session(self, budget: bool = True) -> Cost:
        payload = json.dumps({"session_id": str(uuid.uuid4()), "hook_event_name": "SessionStart"})
        return self.measure(["git-memory", "agent-hook", "claude", "SessionStart"], payload, budget)

    def pre_commit(self, budget: bool = True) -> Cost:
        return self.measure(["git-memory", "hook", "pre-commit"], budget=budget)

    def cache(self) -> Path:
        return Path(self.git("rev-parse", "--path-format=absolute", "--git-common-dir")) / "memory/cache"

    def wait_for_background(self) -> None:
        lock = self.cache() / "background"
        if lock.exists():
            # The process takes the lock a moment after the hook has ended.
            time.sleep(1)
            with lock.open() as file:
                fcntl.flock(file, fcntl.LOCK_EX)

    def forget(self) -> None:
        self.wait_for_background()
        shutil.rmtree(self.cache(), ignore_errors=True)


class Bench:
    def __init__(self, folder: Path, binary: Path) -> None:
        self.folder = folder
        (folder / "bin").mkdir()
        shutil.copy(binary, folder / "bin/git-memory")
        (folder / "bin/git").symlink_to(shutil.which("git") or "git")
        (folder / ".gitconfig").write_text("[user]\nname = Benchmark\nemail = benchmark@example.com\n[gc]\nauto = 0\n")
        self.env = {"PATH": str(folder / "bin"), "HOME": str(folder), "GIT_CONFIG_NOSYSTEM": "1"}

    def clone(self, source: Path) -> Clone:
        root = Path(tempfile.mkdtemp(dir=self.folder))
        subprocess.run(["git", "clone", "-q", source.resolve(), root], check=True)
        return Clone(root, self.env)

    def empty(self) -> Clone:
        clone = Clone(Path(tempfile.mkdtemp(dir=self.folder)), self.env)
        clone.git("init", "-q")
        return clone


def row(work: str, cost: Cost) -> None:
    complete = "no" if "unchecked" in cost.output else "yes"
    print(f"| {work} | {cost.seconds:.2f} | {cost.cpu:.2f} | {cost.mebibytes:.0f} | {complete} |", flush=True)


def both_ways(work: str, clone: Clone, run: Callable[[bool], Cost]) -> None:
    """Runs a hook without and then with its budget, from the same caches."""
    cache, kept = clone.cache(), clone.cache().with_name("kept")
    cache.mkdir(parents=True, exist_ok=True)
    shutil.copytree(cache, kept)
    row(f"{work}, without a budget", run(False))
    shutil.rmtree(cache)
    kept.rename(cache)
    row(work, run(True))
    clone.wait_for_background()


def cold(clone: Clone) -> None:
    row("`git rev-list --count HEAD`", clone.measure(["git", "rev-list", "--count", "HEAD"]))
    row("First `drift`", clone.drift())
    clone.forget()
    row("Session start, cold", clone.start_session())
    clone.wait_for_background()
    row("The next session start", clone.start_session())
    clone.git("worktree", "add", "-q", "--detach", f"{clone.root}-linked")
    linked = Clone(Path(f"{clone.root}-linked"), clone.env)
    both_ways("Session start in a new worktree", linked, linked.start_session)


def after_a_pull(clone: Clone) -> None:
    store, upstream = clone.git("rev-parse", "HEAD", "HEAD~").split()
    depth = 1
    while int(clone.git("rev-list", "--count", f"{upstream}~{depth}..{upstream}")) < NEW_COMMITS:
        depth += 1
    clone.git("checkout", "-q", "--detach", f"{upstream}~{depth}")
    clone.git("cherry-pick", store)
    clone.drift()
    clone.git("merge", "-q", "--no-edit", upstream)
    both_ways(f"Session start after {NEW_COMMITS} new commits", clone, clone.start_session)
    clone.git("checkout", "-q", "--detach", store)


def removing_a_common_name(clone: Clone) -> None:
    counts = clone.git("grep", "-cw", COMMON_NAME, "--", "*.c").splitlines()
    file = clone.root / next(line.removesuffix(":1") for line in counts if line.endswith(":1"))
    file.write_text(file.read_text().replace(COMMON_NAME, "repo"))
    clone.git("add", "-u")
    clone.forget()
    both_ways(f"A first commit, which removes a use of `{COMMON_NAME}`", clone, clone.pre_commit)


def moving_the_source(clone: Clone) -> None:
    clone.git("mv", "src", "lib")
    files = clone.git("ls-files", "lib").splitlines()
    for name in files:
        file = clone.root / name
        file.write_bytes(b"// Moved from src.\n" + file.read_bytes())
    clone.git("add", "-A")
    both_ways(f"A first commit, which moves `src/` and edits its {len(files)} files", clone, clone.pre_commit)


def deleting(clone: Clone, count: int) -> None:
    """One file in ten has a fact."""
    for folder in ("old", "memory"):
        (clone.root / folder).mkdir()
    for number in range(count):
        code = "".join(f"function load_{number}_{line}(v) {{ return v + {line} }}\n" for line in range(20))
        (clone.root / f"old/m{number}.js").write_text(code)
        if number % 10 == 0:
            fact = f"---\nkind: gotcha\nsources: file:old/m{number}.js\n---\n\n`load_{number}_0` needs a lock.\n"
            (clone.root / f"memory/f{number}.md").write_text(fact)
    clone.commit()
    clone.git("rm", "-rq", "old")
    clone.git("write-tree")
    both_ways(f"Deleting a folder of {count} files", clone, clone.pre_commit)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("binary", type=Path)
    parser.add_argument("--long", type=Path, help="such as git/git")
    parser.add_argument("--wide", type=Path, help="such as a replay of jayminwest/overstory")
    args = parser.parse_args()

    print("| Work | Seconds | CPU seconds | MiB | Complete |\n|---|---:|---:|---:|---|")
    with tempfile.TemporaryDirectory() as folder:
        bench = Bench(Path(folder), args.binary)
        if args.long:
            clone = bench.clone(args.long)
            cold(clone)
            clone.forget()
            after_a_pull(clone)
            removing_a_common_name(clone)
        if args.wide:
            moving_the_source(bench.clone(args.wide))
        for count in (500, 5000):
            deleting(bench.empty(), count)


if __name__ == "__main__":
    main()
