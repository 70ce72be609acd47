#!/usr/bin/env python3
"""Counts the paragraphs of real commit messages that screening refuses.

Takes the paragraphs of 80 to 600 characters from the newest commits of each repository, and has
`git memory import` screen them in a dry run. A label says whether a refusal was right.
"""

import argparse
import hashlib
import json
import os
import re
import subprocess
import tempfile
from collections import Counter
from pathlib import Path

LABELS = Path(__file__).parent / "labels/screening.tsv"


def paragraphs(repository: str, most: int) -> list[str]:
    log = ["git", "-C", repository, "log", "--no-merges", "--format=%b", "-n", "20000"]
    bodies = subprocess.run(log, capture_output=True, check=True).stdout.decode(errors="replace")
    found = (" ".join(part.split()) for part in re.split(r"\n\s*\n", bodies))
    is_trailer = re.compile(r"[\w-]+-by:|Closes|Fixes|Generated with|\W+Generated with", re.IGNORECASE).match
    return list(dict.fromkeys(text for text in found if 80 <= len(text) <= 600 and not is_trailer(text)))[:most]


def refusals(binary: Path, texts: list[str]) -> dict[int, str]:
    with tempfile.TemporaryDirectory() as folder:
        env = {"PATH": os.environ["PATH"], "HOME": folder, "GIT_CONFIG_NOSYSTEM": "1"}
        subprocess.run(["git", "init", "-q", folder], check=True, env=env)
        notes = Path(folder, ".mulch/expertise/all.jsonl")
        notes.parent.mkdir(parents=True)
        notes.write_text("".join(json.dumps({"type": "convention", "content": text}) + "\n" for text in texts))
        command = [str(binary.resolve()), "import", "mulch", "--dry-run"]
        said = subprocess.run(command, cwd=folder, env=env, capture_output=True, text=True, check=False).stderr
    return {int(line) - 1: cause for line, cause in re.findall(r"all\.jsonl:(\d+): refused: (.*)", said)}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("binary", type=Path)
    parser.add_argument("repositories", nargs="+")
    parser.add_argument("--each", type=int, default=1000, help="the most paragraphs from one repository")
    parser.add_argument("--show", action="store_true", help="print each refusal that has no label")
    args = parser.parse_args()
    texts = [text for repository in args.repositories for text in paragraphs(repository, args.each)]
    labels = dict(line.split("\t") for line in LABELS.read_text().splitlines() if not line.startswith("#"))
    counts: Counter[str] = Counter()
    for index, cause in refusals(args.binary, texts).items():
        name = hashlib.sha256(texts[index].encode()).hexdigest()[:12]
        counts[labels.get(name, "unlabelled")] += 1
        if args.show and name not in labels:
            print(name, cause.split(". ")[0], texts[index], sep="\t")
    print(f"{len(texts)} paragraphs, {counts.total()} refused: {dict(counts)}")


if __name__ == "__main__":
    main()
