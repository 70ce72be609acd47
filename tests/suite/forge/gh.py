"""Stands in for `gh` and `glab`. The comment is the file ./comment, and each call is a line of ./calls."""

import json
import os
import shutil
import sys
from pathlib import Path

state = Path(os.environ["FORGE_STATE"])
comment, request = state / "comment", state / "request"
args = sys.argv[1:]


def value(flag: str) -> str:
    return args[args.index(flag) + 1]


def note(call: str) -> None:
    with (state / "calls").open("a") as calls:
        print(call, file=calls)


if args[:2] == ["pr", "view"]:
    if comment.exists():
        print("https://forge.test/shop/ledger/pull/7#issuecomment-41")
elif args[:2] == ["pr", "list"]:
    if request.exists():
        print(8)
elif args[:2] == ["pr", "create"]:
    note(f"create {value('--head')} into {value('--base')}")
    request.touch()
elif args[:2] == ["release", "download"]:
    note(f"download {args[2]} of {value('--repo')}")
    for name in (value("--pattern"), "SHA256SUMS"):
        shutil.copy(state / name, name)
elif args[:2] == ["api", "--paginate"]:
    notes = [{"id": 40, "type": None, "body": "Looks good", "author": {"id": 1}}]
    if comment.exists():
        notes.append({"id": 41, "type": None, "body": comment.read_text(), "author": {"id": 2}})
    print(json.dumps(notes).replace("<", "\\u003c"))
elif args[0] == "api" and not (state / "read-only").exists():
    method = value("--method")
    note(f"{method} {args[args.index(method) + 1]}")
    if method == "DELETE":
        comment.unlink()
    elif "--field" in args:
        shutil.copy(value("--field").removeprefix("body=@"), comment)
    else:
        comment.write_text(value("--raw-field").removeprefix("body="))
else:
    sys.exit(f"refused: {args}")
