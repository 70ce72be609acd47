#!/usr/bin/env python3
"""Scores drift's alerts against labelled facts.

LABELS has one JSON object a line: `fact` (the hex part of an id) and `label` (whether the fact is
still true at HEAD: "true", "false" or "cant_tell"). Each REPOSITORY holds some of those facts.
"""

import argparse
import json
import subprocess
from pathlib import Path

ALERTS = {"stale", "suspect"}


def levels(binary: Path, repository: Path) -> dict[str, str]:
    """Returns the level of each fact that has any drift, by its hex part."""
    done = subprocess.run([binary, "drift", "--json"], cwd=repository, stdout=subprocess.PIPE, check=False)
    return {fact["id"].rsplit("-", 1)[-1]: fact["level"] for fact in json.loads(done.stdout)["facts"]}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("binary", type=Path)
    parser.add_argument("labels", type=Path)
    parser.add_argument("repository", type=Path, nargs="+")
    args = parser.parse_args()

    found: dict[str, str] = {}
    for repository in args.repository:
        found |= levels(args.binary.resolve(), repository)
    rows = [json.loads(line) for line in args.labels.read_text().splitlines()]
    verdicts = {row["fact"]: str(row["label"]).lower() for row in rows}
    alerts = {fact for fact, level in found.items() if level in ALERTS}
    false = {fact for fact, verdict in verdicts.items() if verdict == "false"}
    judged = {fact for fact in alerts if verdicts.get(fact) in {"true", "false"}}

    for level in sorted(set(found.values())):
        print(f"{level}: {list(found.values()).count(level)}")
    print(f"alerts (stale and suspect): {len(alerts)}")
    print(f"false facts caught: {len(alerts & false)} of {len(false)}")
    print(f"labelled alerts that were right: {len(alerts & false)} of {len(judged)}")


if __name__ == "__main__":
    main()
