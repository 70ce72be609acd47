#!/usr/bin/env python3
"""Follows a new user's first steps in public repositories, and scores what `import` proposes.

CLONES is a folder with a clone of each repository in `REPOSITORIES`, under the name after its slash.
They are only read. `labels/first-day.tsv` holds a verdict for each proposal: repository, format, the hex part
of its id, and `keep`, `not-alone` or `not-worth`. `--items` writes the proposals for a judge to label.
A proposal is kept if it is understood without its surroundings, and tells how this project works or wants
things done. Advice for any project, and what the code shows at a glance, is not worth keeping.

With `--unseen`, runs only `import rules`, in the repositories of `UNSEEN`.

With `--history REPOSITORY`, times `import history` there against `git log --name-only` instead.
"""

import argparse
import json
import os
import resource
import shutil
import statistics
import subprocess
import tempfile
import time
from collections import Counter
from pathlib import Path

REPOSITORIES = {
    "getsentry/sentry-javascript": "f7a6cc0c221c324026287a7218ed07e929eb69d4",
    "PrefectHQ/fastmcp": "743ddffd0a0722858a1eec6ebf93b9e315d75b96",
    "astral-sh/uv": "26a9dd4b2125bc271b47855e1fa0c49af3365db5",
    "caddyserver/caddy": "0cf03d32f7d99cf160d5375e8a40fbe3d910d515",
    "restic/restic": "a80be1478a4c537f8396e0db2b05120aa78f11e0",
    "libuv/libuv": "6179e7af87413396d5853a1c3722c8b5749336c8",
}
# No ranking may be tuned on these.
UNSEEN = {
    "Dimillian/IceCubesApp": "0fc41d2ced2e3e735bd9c42d5ae6dea16e63d618",
    "stacklok/toolhive": "e25de16cf9720b13cf0b400c861a2f6840e2763c",
    "max-sixty/worktrunk": "7ee9c628fdfe1744c28f18cb913935ad17b7892a",
    "kagent-dev/kagent": "5229184e280a6f3bf205b4e64405a92d1fbc259f",
    "elie222/inbox-zero": "4f70dcefc55c65f2664ec27a19e118003138fb5f",
    "BloopAI/vibe-kanban": "4deb7eca8f381f7cbc1f9d15515a9ab8f8009053",
    "oraios/serena": "7fcbca7e62555ec2287ddb2f083caee805848ea6",
    "humanlayer/humanlayer": "99abe673498cf8bdcd5f989aebe9406a27185b3b",
}
FORMATS = ["rules", "history", "comments"]
LABELS = Path(__file__).parent / "labels/first-day.tsv"


class Scratch:
    """A clone with a home of its own, and no program on its PATH that could start a model."""

    def __init__(self, binary: Path, source: Path, top: Path, commit: str) -> None:
        (top / "bin").mkdir()
        (top / "bin/git-memory").symlink_to(binary)
        (top / "bin/git").symlink_to(shutil.which("git") or "git")
        (top / ".gitconfig").write_text("[user]\nname = Bench\nemail = bench@example.com\n")
        self.env = {"HOME": str(top), "PATH": f"{top}/bin:{os.defpath}", "GIT_CONFIG_NOSYSTEM": "1"}
        self.root = top
        self.git("clone", "--quiet", "--shared", "--no-checkout", str(source), "clone")
        self.root = top / "clone"
        self.git("reset", "--quiet", commit)
        # A copy of a repository may lack its largest files, and the rest is checked out all the same.
        self.git("checkout", "--quiet", "--", ".", check=False)

    def git(self, *args: str, check: bool = True) -> str:
        done = subprocess.run(["git", *args], cwd=self.root, env=self.env, capture_output=True, check=False)
        if check and done.returncode != 0:
            raise SystemExit(f"git {' '.join(args)}: {done.stderr.decode()}")
        return done.stdout.decode(errors="replace")


def first_day(clone: Scratch, formats: list[str]) -> tuple[float, list[dict[str, str]]]:
    """Returns the seconds from `init` to the commit of the store, and the proposals, best first."""
    proposals = []
    start = time.monotonic()
    clone.git("memory", "init")
    clone.git("memory", "build", "--apply", "--no-overview")
    for name in formats:
        accounts = json.loads(clone.git("memory", "import", name, "--json"))
        imported = [account for account in accounts if account["outcome"] == "imported"]
        for account in imported:
            proposals.append({"format": name, "id": account["id"].rsplit("-", 1)[-1], "text": account["text"]})
        if imported:
            clone.git("memory", "accept", "--from", name)
    clone.git("add", "--ignore-removal", ".")
    clone.git("commit", "--quiet", "--message", "Set up git-memory")
    return time.monotonic() - start, proposals


def score(binary: Path, clones: Path, items: Path | None, unseen: bool) -> None:
    repositories, formats = (UNSEEN, ["rules"]) if unseen else (REPOSITORIES, FORMATS)
    rows = [line.split("\t") for line in LABELS.read_text().splitlines()]
    verdicts = {(repository, fact): verdict for repository, _, fact, verdict in rows}
    totals: dict[str, Counter[str]] = {name: Counter() for name in formats}
    lines = []
    for repository, commit in repositories.items():
        # What the commit started in the background may still be writing its caches.
        with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as top:
            clone = Scratch(binary, clones / repository.split("/")[1], Path(top), commit)
            seconds, proposals = first_day(clone, formats)
            facts = len(json.loads(clone.git("memory", "ls", "--json")))
        cells = []
        for name in formats:
            own = [proposal["id"] for proposal in proposals if proposal["format"] == name]
            counts = Counter(verdicts.get((repository, fact), "unlabelled") for fact in own)
            totals[name] += counts
            cells.append(f"{name} {counts['keep']}/{len(own)}")
        print(f"{repository}: {seconds:.1f} s, {facts} facts, {', '.join(cells)}", flush=True)
        lines += [json.dumps({"repository": repository, **proposal}) + "\n" for proposal in proposals]
    for name, counts in totals.items():
        print(f"{name}: {counts['keep']} of {counts.total()} kept; {dict(counts)}")
    if items:
        items.write_text("".join(lines))


def timed(clone: Scratch, *args: str) -> tuple[float, float]:
    """Returns the seconds that a run of git took on the clock, and on the processor."""
    before, start = resource.getrusage(resource.RUSAGE_CHILDREN), time.monotonic()
    subprocess.run(["git", *args], cwd=clone.root, env=clone.env, stdout=subprocess.DEVNULL, check=True)
    after = resource.getrusage(resource.RUSAGE_CHILDREN)
    return time.monotonic() - start, after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime


def history(binary: Path, repository: Path, runs: int) -> None:
    with tempfile.TemporaryDirectory() as top:
        clone = Scratch(binary, repository, Path(top), "HEAD")
        clone.git("memory", "init")
        print(clone.git("rev-list", "--count", "HEAD").strip(), "commits")
        ours, gits = [], []
        for _ in range(runs):
            # Each run takes the next 30, so that each writes as many as the first.
            ours.append(timed(clone, "memory", "import", "history", "--more"))
            gits.append(timed(clone, "log", "--name-only"))
    for name, times in [("import history", ours), ("git log --name-only", gits)]:
        clock, processor = (statistics.median(column) for column in zip(*times, strict=True))
        print(f"{name}: {clock:.1f} s, {processor:.1f} s of processor time")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("binary", type=Path)
    what = parser.add_mutually_exclusive_group(required=True)
    what.add_argument("clones", type=Path, nargs="?")
    what.add_argument("--history", type=Path, metavar="REPOSITORY")
    parser.add_argument("--items", type=Path, metavar="FILE")
    parser.add_argument("--unseen", action="store_true")
    parser.add_argument("--runs", type=int, default=3)
    args = parser.parse_args()
    if args.history:
        history(args.binary.resolve(), args.history.resolve(), args.runs)
    else:
        score(args.binary.resolve(), args.clones.resolve(), args.items, args.unseen)


if __name__ == "__main__":
    main()
