"""List and call every MCP tool with the official client, over both protocol generations.

Usage: python3 tests/mcp_client.py PATH/TO/git-memory   (needs the `mcp` package)
"""

import asyncio
import json
import os
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path
from typing import Any

from mcp import Client, StdioServerParameters, stdio_client
from mcp.types import TextContent

FACT = "Amounts are stored as integer cents, because floats lose money."
PROPOSAL = "The gateway retries a webhook three times, so handlers are idempotent."
# The client's mode, and the version that it must end up speaking.
GENERATIONS = {"legacy": "2025-11-25", "auto": "2026-07-28", "2026-07-28": "2026-07-28"}


def expect(actual: object, expected: object) -> None:
    """Fail unless the two are equal."""
    if actual != expected:
        raise AssertionError(f"expected {expected!r}, got {actual!r}")


async def exercise(binary: Path, scratch: Path, mode: str, version: str) -> None:
    """Use each tool once in a new repository, with a PATH and HOME of its own."""
    repo, tools = scratch / "repo", scratch / "bin"
    repo.mkdir()
    tools.mkdir()
    (tools / "git").symlink_to(shutil.which("git") or "git")
    (tools / "git-memory").symlink_to(binary)
    env = {"PATH": str(tools), "HOME": str(scratch), "GIT_CONFIG_NOSYSTEM": "1"}

    def git(*args: str) -> str:
        return subprocess.check_output(["git", *args], cwd=repo, env=env, text=True).strip()

    git("init", "-q", "-b", "main")
    git("config", "user.name", "Tester")
    server = StdioServerParameters(command=str(tools / "git"), args=["memory", "mcp"], cwd=repo, env=env)
    async with Client(stdio_client(server), mode=mode) as client:
        uncalled = {tool.name for tool in (await client.list_tools()).tools}
        expect(len(uncalled), 5)
        expect(client.protocol_version, version)

        async def call(name: str, **arguments: object) -> Any:
            uncalled.discard(name)
            result = await client.call_tool(name, arguments)
            content = result.content[0]
            if result.is_error or not isinstance(content, TextContent):
                raise AssertionError(f"{name} gave {result}")
            return json.loads(content.text)

        fact = git("memory", "add", "decision", FACT, "--context", "payments")
        expect((await call("memories_search", query="cents"))["facts"][0]["id"], fact)
        expect((await call("memory_get", id=fact))["fact"]["text"], FACT)
        brief = await call("memories_prepare", task="round an amount")
        expect(brief["facts"][0]["id"], fact)
        expect((await call("contexts_list"))["contexts"][0]["name"], "payments")
        proposed = await call("memory_propose", kind="gotcha", text=PROPOSAL, sources=["jira:OPS-12"])
        stored = json.loads(git("memory", "show", proposed["id"], "--json"))
        expect(stored["status"], "proposed")
        expect((await client.call_tool("memory_get", {"id": "none"})).is_error, True)
        expect(uncalled, set())
    print(f"ok: five tools in mode {mode}, speaking {version}")


def main() -> None:
    """Run every generation against the binary that the argument names."""
    if len(sys.argv) != 2 or not os.access(sys.argv[1], os.X_OK):
        sys.exit(__doc__)
    for mode, version in GENERATIONS.items():
        with tempfile.TemporaryDirectory() as scratch:
            run = exercise(Path(sys.argv[1]).resolve(), Path(scratch), mode, version)
            asyncio.run(asyncio.wait_for(run, timeout=60))


if __name__ == "__main__":
    main()
