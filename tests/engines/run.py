"""Checks that facts reach the model through the real Claude Code, Codex and Gemini CLI.

The programs are installed from npm into PROGRAMS, unless they are there. Each then runs
with an emptied environment, a scratch HOME and a dummy key, in a network namespace that
has only loopback, where a mock model records its requests. Needs Linux, git, Node.js,
npm, unshare and ip.
"""

import argparse
import json
import os
import shutil
import socket
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

from mock_model import ANSWER, MockModel

PACKAGES = {
    "claude": "@anthropic-ai/claude-code",
    "codex": "@openai/codex",
    "gemini": "@google/gemini-cli",
}
# The whole PATH is made of these, so no engine of this machine can be reached.
TOOLS = ["git", "node", "sh", "bash", "env", "cat", "ls", "uname"]

IN_BLOCK = "Amounts are integer cents, because floats drifted in the yearly totals."
AT_START = "The staging ledger is reset every night, so keep no fixtures in it."
# The block clips this fact, so only the file's hook can deliver its end.
ENDING = "Strip the mark before the header is parsed."
ABOUT_FILE = "The importer rejects files that start with a byte-order mark. " * 4 + ENDING
MID_SESSION = "Refunds are booked as negative amounts, never as deleted rows."
FIRST_PROMPT = "Describe the importer."
CAPTURED = "The importer reads its header once and never seeks."


@dataclass
class World:
    """A scratch HOME, PATH and repository."""

    home: Path
    repo: Path
    env: dict[str, str]

    def run(self, *command: str) -> str:
        done = subprocess.run(
            command,
            cwd=self.repo,
            env=self.env,
            stdin=subprocess.DEVNULL,
            capture_output=True,
            text=True,
            timeout=180,
            check=False,
        )
        if done.returncode != 0:
            raise RuntimeError(f"{' '.join(command)}\n{done.stdout}{done.stderr}")
        return done.stdout


@dataclass
class Commands:
    """How to start a session and how to continue it. The prompt goes last."""

    start: list[str]
    resume: list[str]


def write(path: Path, content: str) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(content)


def claude(world: World, url: str) -> Commands:
    world.env |= {
        "ANTHROPIC_BASE_URL": url,
        "ANTHROPIC_API_KEY": "dummy",
        "CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC": "1",
    }
    return Commands(["claude", "-p"], ["claude", "--continue", "-p"])


def codex(world: World, url: str) -> Commands:
    settings = f"""
        model = "mock"
        model_provider = "mock"
        [model_providers.mock]
        name = "mock"
        base_url = "{url}/v1"
        [projects."{world.repo}"]
        trust_level = "trusted"
        [mcp_servers.git-memory]
        command = "git"
        args = ["memory", "mcp"]
    """
    write(world.home / ".codex/config.toml", settings)
    # A person approves hooks under /hooks, and this flag is its stand-in for scripts.
    start = ["codex", "exec", "--dangerously-bypass-hook-trust"]
    return Commands(start, [*start, "resume", "--last"])


def gemini(world: World, url: str) -> Commands:
    world.env |= {"GOOGLE_GEMINI_BASE_URL": url, "GEMINI_API_KEY": "dummy"}
    settings = {
        "security": {"auth": {"selectedType": "gemini-api-key"}},
        "privacy": {"usageStatisticsEnabled": False},
    }
    write(world.home / ".gemini/settings.json", json.dumps(settings))
    trusted = {str(world.repo): "TRUST_FOLDER"}
    write(world.home / ".gemini/trustedFolders.json", json.dumps(trusted))
    # A headless run hides every tool that a person would have to approve.
    approval = """
        [[rule]]
        mcpName = "git-memory"
        toolName = "*"
        decision = "allow"
        priority = 100
    """
    write(world.home / ".gemini/policies/memory.toml", approval)
    start = ["gemini", "--model", "flash"]
    return Commands([*start, "-p"], [*start, "--resume", "latest", "-p"])


ENGINES: dict[str, Callable[[World, str], Commands]] = {
    "claude": claude,
    "codex": codex,
    "gemini": gemini,
}


def make_world(root: Path, binary: Path, program: Path) -> World:
    home, repo, tools, temporary = (root / name for name in ["home", "repo", "bin", "tmp"])
    for directory in [home, repo, tools, temporary]:
        directory.mkdir(parents=True)
    for tool in TOOLS:
        (tools / tool).symlink_to(shutil.which(tool) or sys.exit(f"{tool} is missing."))
    (tools / "git-memory").symlink_to(binary)
    (tools / program.name).symlink_to(program)
    env = {"HOME": str(home), "PATH": str(tools), "TMPDIR": str(temporary)}
    world = World(home, repo, env | {"GIT_CONFIG_NOSYSTEM": "1"})

    write(home / ".gitconfig", "[user]\nname = Tester\nemail = tester@example.com\n")
    write(repo / "src/import.rs", "fn parse_header() {}\n")
    world.run("git", "init")
    add = ["git", "memory", "add"]
    world.run(*add, "decision", IN_BLOCK)
    world.run(*add, "gotcha", ABOUT_FILE, "--source", "file:src/import.rs")
    world.run(*add, "gotcha", AT_START, "--local")
    world.run("git", "memory", "hooks", "--install", program.name)
    world.run("git", "add", "--all")
    world.run("git", "commit", "--message", "Start")
    world.run("git", "config", "memory.capture", "true")
    small_model = f'cat > "$HOME/capture-prompt"; echo "gotcha: {CAPTURED}"'
    world.run("git", "config", "memory.model", small_model)
    return world


def was_captured(world: World) -> bool:
    for _ in range(50):
        if CAPTURED in world.run("git", "memory", "ls", "--all", "--json"):
            prompt = (world.home / "capture-prompt").read_text()
            return f"Person: {FIRST_PROMPT}" in prompt and f"Agent: {ANSWER}" in prompt
        time.sleep(0.1)
    return False


def check(name: str, world: World) -> dict[str, bool]:
    """Runs one session of three turns, and says what reached the model."""
    with MockModel(world.repo / "src/import.rs") as model:
        commands = ENGINES[name](world, model.url)
        try:
            world.run(*commands.start, FIRST_PROMPT)
            first_turn = list(model.agent_requests)
            # A local fact is in no block, so an engine that reads its files again won't find it.
            world.run("git", "memory", "add", "contract", MID_SESSION, "--local")
            world.run(*commands.resume, "And refunds?")
            world.run(*commands.resume, "Anything else?")
        finally:
            model.shutdown()
            write(world.home / "requests.jsonl", "\n".join(model.agent_requests))
    first, after_reading, last = first_turn[0], first_turn[-1], model.agent_requests[-1]
    return {
        "the block": "## Repository memory" in first and IN_BLOCK in first,
        "a local fact at the start": AT_START in first,
        "a fact about the file read": ENDING not in first and ENDING in after_reading,
        "a fact added in mid-session": FIRST_PROMPT in last and last.count(MID_SESSION) == 1,
        "the start's fact, still there once": last.count(AT_START) == 1,
        "the skills": "memory-remember" in first,
        "the MCP tools": "memories_search" in last,
        "capture from its transcript": was_captured(world),
    }


def check_all(names: list[str], binary: Path, programs: Path, scratch: Path) -> bool:
    passed = True
    for name in names:
        world = make_world(scratch / name, binary, programs / "node_modules/.bin" / name)
        try:
            print(f"{name}: {world.run(name, '--version').strip()}", flush=True)
            results = check(name, world)
        except (RuntimeError, subprocess.TimeoutExpired) as fault:
            results = {f"it did not run: {fault}": False}
        for what, reached in results.items():
            print(f"  {'ok' if reached else 'FAILED':6} {what}", flush=True)
        passed &= all(results.values())
    return passed


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("binary", type=Path, help="the git-memory program to test")
    parser.add_argument("programs", type=Path, help="a scratch folder for the engines")
    parser.add_argument("--engine", action="append", choices=ENGINES, help="only this one")
    parser.add_argument("--keep", type=Path, help="a new folder to keep the requests in")
    parser.add_argument("--isolated", action="store_true", help=argparse.SUPPRESS)
    args = parser.parse_args()
    names: list[str] = args.engine or list(ENGINES)
    programs: Path = args.programs.resolve()

    if not args.isolated:
        if not all((programs / "node_modules/.bin" / name).exists() for name in names):
            install = [
                "npm",
                "install",
                "--no-audit",
                "--no-fund",
                "--prefix",
                str(programs),
            ]
            subprocess.run([*install, *(PACKAGES[name] for name in names)], check=True)
        unshare = ["unshare", "--map-root-user", "--net"]
        os.execvp("unshare", [*unshare, sys.executable, "-B", *sys.argv, "--isolated"])
    if [name for _, name in socket.if_nameindex()] != ["lo"]:
        sys.exit("This network namespace has more than loopback, so no engine was started.")
    subprocess.run(["ip", "link", "set", "lo", "up"], check=True)
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as temporary:
        scratch = Path(args.keep or temporary).resolve()
        sys.exit(0 if check_all(names, args.binary.resolve(), programs, scratch) else 1)


if __name__ == "__main__":
    main()
