"""Measure what the agent hooks deliver: over real tasks, for idle prompts, and for failed commands."""

import argparse
import json
import re
import shutil
import statistics
import subprocess
import tempfile
from collections import defaultdict
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from search_quality import rows, with_cues, write_store

SHORT_ID = re.compile(r"\b[0-9a-f]{8}\b")
# Every third task was left out while the weights were fitted.
HELD_OUT_EVERY = 3
EDITS_PER_FILE = 3


@dataclass
class Sandbox:
    """A repository, with a PATH and a HOME that hold nothing but git and the binary."""

    home: Path
    root: Path

    def run(self, *command: str, stdin: str = "") -> str:
        """Give a command's output. Drift gets all the time it needs, so load changes no figure."""
        env = {
            "PATH": f"{self.home}/bin",
            "HOME": str(self.home),
            "GIT_CONFIG_NOSYSTEM": "1",
            "GIT_MEMORY_TEST_BUDGET": "none",
        }
        ran = subprocess.run(command, cwd=self.root, env=env, input=stdin.encode(), capture_output=True, check=True)
        return ran.stdout.decode(errors="replace")

    def tell(self, session: str, event: str, **fields: Any) -> str:
        """Call the hook as Claude Code does, and give the text for the model."""
        payload = json.dumps({"session_id": session, "cwd": str(self.root), **fields})
        reply = self.run("git-memory", "agent-hook", "claude", event, stdin=payload)
        return str(json.loads(reply)["hookSpecificOutput"]["additionalContext"]) if reply else ""

    def hunks(self, commit: str, path: str) -> list[tuple[str, str]]:
        """Give the first changes of a commit to a file, each as the old text and the new."""
        changes = []
        diff = self.run("git", "diff", "--unified=2", f"{commit}^", commit, "--", path)
        for hunk in re.split(r"\n@@.*\n", diff)[1 : 1 + EDITS_PER_FILE]:
            lines = hunk.split("\n")
            old = [line[1:] for line in lines if line.startswith((" ", "-"))]
            new = [line[1:] for line in lines if line.startswith((" ", "+"))]
            changes.append(("\n".join(old), "\n".join(new)))
        return changes


@dataclass
class Score:
    """What one task's session got."""

    needed: int
    arrived: int
    given: int
    on_topic: int
    size: int


def play(box: Sandbox, task: dict[str, Any], style: str) -> Score:
    """Run a task as a session at the parent of its commit: start, prompt, reads, then the real edits."""
    commit = task["commit"]
    box.run("git", "checkout", "--quiet", "--force", "-B", "task", f"{commit}^")
    box.run("git", "clean", "--quiet", "--force", "-d")
    box.run("git", "config", "--file", ".gitmemory", "map.style", style)
    box.run("git-memory", "init")
    files = [box.root / name for name in ("CLAUDE.md", "AGENTS.md")]
    instructions = "".join(file.read_text() for file in files if file.exists())
    block = instructions.partition("git-memory:begin")[2].partition("git-memory:end")[0]

    told = box.tell(commit, "SessionStart") + box.tell(commit, "UserPromptSubmit", prompt=task["prompt"])
    for path in task["files"]:
        told += box.tell(commit, "PostToolUse", tool_name="Read", tool_input={"file_path": path})
    for path in task["files"]:
        for old, new in box.hunks(commit, path):
            edit = {"file_path": path, "old_string": old, "new_string": new}
            told += box.tell(commit, "PostToolUse", tool_name="Edit", tool_input=edit)

    in_store = {file.stem.rpartition("-")[2][:8] for file in (box.root / "memory").iterdir()}
    given = set(SHORT_ID.findall(told)) & in_store
    known = given | set(SHORT_ID.findall(block))
    groups = [{fact[:8] for fact in group} for group in task["needed"]]
    on_topic = {fact[:8] for fact in task["useful"]}.union(*groups)
    arrived = sum(not known.isdisjoint(group) for group in groups)
    return Score(len(groups), arrived, len(given), len(given & on_topic), len((block + told).encode()))


def measure_tasks(home: Path, args: argparse.Namespace) -> None:
    """Print a row for the tasks that were tuned on, one for those held out, and one for all."""
    boxes = {}
    for name, _, replay in (argument.partition("=") for argument in args.replays):
        boxes[name] = Sandbox(home, home / name.replace("/", "-"))
        subprocess.run(["git", "clone", "--quiet", replay, boxes[name].root], check=True)
    parts: dict[str, list[Score]] = defaultdict(list)
    for number, task in enumerate(rows(args.tasks), 1):
        part = "tuned on" if number % HELD_OUT_EVERY else "held out"
        if task["repo"] in boxes and not (args.tuning and part == "held out"):
            parts[part].append(play(boxes[task["repo"]], task, args.style))
    parts["all"] = [score for part in parts.values() for score in part]
    print("| Tasks | Needed facts that arrived | Hooks' facts on topic | Median bytes |\n|---|---|---|---|")
    for part, scores in parts.items():
        arrived = f"{sum(one.arrived for one in scores)} of {sum(one.needed for one in scores)}"
        on_topic, given = sum(one.on_topic for one in scores), sum(one.given for one in scores)
        size = statistics.median(one.size for one in scores)
        print(f"| {len(scores)} {part} | {arrived} | {on_topic} of {given}, {on_topic / given:.0%} | {size:,.0f} |")


def measure_moments(home: Path, args: argparse.Namespace) -> None:
    """Print how often a prompt or a failure, each in a session of its own, brings a fact and the right one."""
    box = Sandbox(home, home / "store")
    facts = with_cues(rows(args.facts), args.cues)
    write_store(box.root, facts)
    groups: dict[str, list[tuple[bool, bool]]] = defaultdict(list)
    for number, row in enumerate(row for path in args.moments for row in rows(path)):
        session, relevant = str(number), row.get("relevant", [])
        if "output" in row:
            group = "failure that a fact explains" if relevant else "other failure"
            failure = {"tool_input": {"command": row["command"]}, "error": f"Exit code 1\n{row['output']}"}
            told = box.tell(session, "PostToolUseFailure", tool_name="Bash", **failure)
        else:
            group = f"prompt: {row['style']}"
            box.tell(session, "SessionStart")
            told = box.tell(session, "UserPromptSubmit", prompt=row.get("prompt") or row["query"])
        groups[group].append((bool(told), any(fact in told for fact in relevant)))
    print("| Moment | Cases | Brought a fact | Brought the right one |\n|---|---|---|---|")
    for group, cases in groups.items():
        print(f"| {group} | {len(cases)} | {sum(case[0] for case in cases)} | {sum(case[1] for case in cases)} |")


def main() -> None:
    """Run one of the two measurements."""
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--binary", type=Path, default="target/release/git-memory")
    commands = parser.add_subparsers(required=True)
    tasks = commands.add_parser("tasks", help="play real commits as sessions")
    tasks.add_argument("tasks", type=Path, help="JSON lines: repo, commit, prompt, files, needed, useful")
    tasks.add_argument("replays", nargs="+", metavar="REPO=REPLAY", help="a history with its facts in memory/")
    tasks.add_argument("--style", default="inline", help="the value of map.style")
    tasks.add_argument("--tuning", action="store_true", help="leave the held-out tasks unseen")
    tasks.set_defaults(measure=measure_tasks)
    moments = commands.add_parser("moments", help="send single prompts and failures")
    moments.add_argument("facts", type=Path, help="JSON lines: id, kind, text, files")
    moments.add_argument("moments", type=Path, nargs="+", help="JSON lines: style, prompt; or command, output")
    moments.add_argument("--cues", type=Path, help="JSON lines: id, cues")
    moments.set_defaults(measure=measure_moments)
    args = parser.parse_args()

    with tempfile.TemporaryDirectory() as scratch:
        home = Path(scratch)
        (home / "bin").mkdir()
        shutil.copy(args.binary, home / "bin/git-memory")
        (home / "bin/git").symlink_to(shutil.which("git") or "git")
        args.measure(home, args)


if __name__ == "__main__":
    main()
