#!/usr/bin/env python3
"""Scores the alerts of `drift --doc` on public repositories against `labels/documents.json`.

CLONES is a folder with a full clone of each repository that the labels name, under the last part of
its name and at the commit that they give. The labels are model-labelled: "right" if the paragraph
names something that the repository lacks and should be corrected, "wrong" if it can stay. `dead` has
the lines of the top-level instruction files in which a reader who saw no alerts found a dead reference.
"""

import argparse
import json
import subprocess
from collections import Counter
from pathlib import Path

ALERTS = ("stale", "missing", "moved")
LABELS = Path(__file__).parent / "labels/documents.json"


def alerts(binary: Path, clone: Path) -> dict[str, str]:
    """Returns the level of each paragraph that has an alert, by its `FILE:LINE`."""
    done = subprocess.run([binary, "drift", "--doc", "--json"], cwd=clone, stdout=subprocess.PIPE, check=False)
    if done.returncode not in (0, 1):
        raise SystemExit(f"drift --doc failed in {clone}")
    return {found["id"]: found["level"] for found in json.loads(done.stdout)["facts"] if found["level"] in ALERTS}


def summary(verdicts: Counter[str]) -> str:
    total = sum(verdicts.values())
    others = "".join(f", {count} {verdict}" for verdict, count in sorted(verdicts.items()) if verdict != "right")
    return f"{verdicts['right']} of {total} right{others}"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("binary", type=Path)
    parser.add_argument("clones", type=Path)
    args = parser.parse_args()

    total: Counter[str] = Counter()
    dead: list[bool] = []
    by_level: dict[str, Counter[str]] = {level: Counter() for level in ALERTS}
    for repository in json.loads(LABELS.read_text()):
        clone = args.clones / repository["name"].split("/")[1]
        if not clone.is_dir():
            raise SystemExit(f"Clone {repository['name']} into {clone} and check out {repository['commit']}.")
        verdicts: Counter[str] = Counter()
        raised = alerts(args.binary.resolve(), clone)
        dead += [line in raised for line in repository.get("dead", [])]
        for paragraph, level in raised.items():
            verdict = repository["verdicts"].get(paragraph, "unlabelled")
            verdicts[verdict] += 1
            by_level[level][verdict] += 1
        total += verdicts
        print(f"{repository['name']} ({repository['language']}): {summary(verdicts)}")
    for level, verdicts in by_level.items():
        print(f"{level}: {summary(verdicts)}")
    print(f"all: {summary(total)}")
    print(f"dead references caught: {sum(dead)} of {len(dead)}")


if __name__ == "__main__":
    main()
