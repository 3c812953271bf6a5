#!/usr/bin/env python3
"""Follows the report's suggestions on Debian's programs, word for word.

Any further search would cover more, so they are set beside a plain one of the same budget."""

import json
import shutil
from pathlib import Path
from typing import Any

import common
import subjects
from common import Word

FOLLOWED = 3


def pathsmith(tool: Path, folder: Path, verb: str, *words: Word) -> dict[str, Any]:
    report: dict[str, Any] = json.loads(common.output([tool, verb, "--json", *words], folder))
    return report


def follow(name: str, build: Path, seconds: int) -> None:
    tool, ours = build / "bin/pathsmith", subjects.build(name, "pathsmith-cc", build)
    folder = ours.workplace()
    for old in folder.glob("advised*"):
        shutil.rmtree(old)
    first = pathsmith(tool, folder, "run", "-t", f"{seconds}s", "--seed", 1, "-o", "advised",
                      *ours.pathsmith_arguments())
    plain = pathsmith(tool, folder, "run", "-t", "1m", "-i", "advised", "-o", "advised-plain",
                      *ours.pathsmith_arguments())
    print(f"{name}: {first['branches_covered']} branches, and {plain['branches_covered']} after a "
          "plain minute more", flush=True)
    for blocker in pathsmith(tool, folder, "report", "advised")["blockers"][:FOLLOWED]:
        print(f"  {blocker['hidden']} behind {blocker['location']} ({blocker['why']}): "
              f"{blocker['step']}", flush=True)
        if blocker["command"]:
            advised = pathsmith(tool, folder, *blocker["command"][1:])
            print(f"    {advised['branches_covered']} in {advised['seconds']:.0f} s", flush=True)


def main() -> None:
    parser = common.parser(__doc__)
    parser.add_argument("--seconds", type=int, default=20, help="of the first campaign")
    parser.add_argument("names", nargs="*", default=["xmlwf", "sed", "grep"])
    arguments = parser.parse_args()
    for name in arguments.names:
        follow(name, arguments.build, arguments.seconds)


if __name__ == "__main__":
    main()
