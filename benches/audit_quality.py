#!/usr/bin/env python3
"""Scores `audit` against labelled facts: its order, the size and time of its packets, and a judge's verdicts.

LABELS has one JSON object a line: `fact` (the hex part of an id), `label` ("true", "false" or another word for
one that can't be decided) and, for a true fact with an outdated detail, `detail`. Each REPOSITORY holds some of
those facts, and its drift cache is deleted. A file of verdicts has one object a line: `id` (the hex part),
`verdict` and `sure`.
"""

import argparse
import json
import resource
import shutil
import statistics
import subprocess
from pathlib import Path
from typing import Any

Row = dict[str, Any]
TOP = 0.3


def rows(path: Path) -> list[Row]:
    return [json.loads(line) for line in path.read_text().splitlines()]


def cpu_seconds() -> float:
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime


def run_cold(binary: Path, repository: Path, *args: str) -> tuple[bytes, float]:
    """Returns what a command prints with no cache, and the CPU time that it and git take."""
    shutil.rmtree(repository / ".git/memory/cache", ignore_errors=True)
    before = cpu_seconds()
    done = subprocess.run([binary, *args], cwd=repository, stdout=subprocess.PIPE, check=False)
    return done.stdout, cpu_seconds() - before


def score_order(binary: Path, repositories: list[Path], false: set[str]) -> None:
    places: list[float] = []
    for repository in repositories:
        _, drift = run_cold(binary, repository, "drift", "--json")
        output, audit = run_cold(binary, repository, "audit", "--all", "--json")
        packets: list[Row] = json.loads(output)
        size = statistics.median(len(entry["packet"].encode()) for entry in packets)
        print(f"{repository.name}: {len(packets)} packets, median {size:.0f} bytes, {audit:.2f} s; drift {drift:.2f} s")
        places += [at / len(packets) for at, entry in enumerate(packets) if entry["id"].rsplit("-", 1)[-1] in false]
    print(f"false facts in the first {TOP:.0%}: {sum(place < TOP for place in places)} of {len(places)}")


def score_verdicts(path: Path, labels: dict[str, Row], false: set[str]) -> None:
    verdicts = rows(path)
    judged = {row["id"] for row in verdicts}
    corrected = {row["id"] for row in verdicts if row["verdict"] in {"false", "outdated"}}
    verified = {row["id"] for row in verdicts if row["verdict"] == "holds" and row["sure"]}
    detail = {fact for fact in judged - false if labels[fact].get("detail")}
    print(f"{path.name}: called false or outdated: {len(corrected)}")
    print(f"  false: {len(corrected & false)}, of {len(judged & false)}")
    print(f"  true, with an outdated detail: {len(corrected & detail)}")
    print(f"  would be verified: {len(verified)}, of which false: {len(verified & false)}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("binary", type=Path)
    parser.add_argument("repository", type=Path, nargs="*")
    parser.add_argument("--labels", type=Path, action="append", required=True)
    parser.add_argument("--verdicts", type=Path, action="append", default=[])
    args = parser.parse_args()

    # Where two files label a fact, the first counts.
    labels = {row["fact"]: row for path in reversed(args.labels) for row in rows(path)}
    false = {fact for fact, row in labels.items() if row["label"] == "false"}
    if args.repository:
        score_order(args.binary.resolve(), args.repository, false)
    for path in args.verdicts:
        score_verdicts(path, labels, false)


if __name__ == "__main__":
    main()
