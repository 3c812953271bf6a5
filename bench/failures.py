#!/usr/bin/env python3
"""What `--fail alloc` adds on five of Debian's libraries: checks covered, branches and findings.

Each runs on one core, with AddressSanitizer, once with the option and once without. Its tests are
then replayed on gcc's build for gcov, and its findings on gcc's with AddressSanitizer. A check is
an `if` that tests what a function named like malloc or strdup has just given.
"""

import json
import re
import shutil
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Iterator, Sequence

import common
import subjects

NAMES = ["jansson", "libpng", "libxml2", "libexif", "libtasn1"]
ALLOCATION = re.compile(r"([\w>.\[\]*-]+)\s*=\s*(?:\([^()]*\)\s*|png_voidcast\s*\([^,]*,\s*)?"
                        r"\w*(?:alloc|strn?dup)\w*\s*\(", re.I)
REACH = 400  # In characters, from the allocation to its check.


@dataclass(frozen=True)
class Outcome:
    checks: int  # Covered both ways...
    reached: int  # ...of so many.
    branches: int
    findings: list[dict[str, Any]]
    repeated: int

    def __str__(self) -> str:
        return (f"{self.checks} of {self.reached} checks, {self.branches} branches, "
                f"{len(self.findings)} findings of which {self.repeated} repeat")


def lines_of_checks(text: str) -> Iterator[int]:
    for call in ALLOCATION.finditer(text):
        result = re.escape(call[1].lstrip("*"))
        start = text.rfind("\n", 0, call.start())
        test = re.compile(rf"\bif\s*\(\s*(?:!\s*)?\(*\s*\*?{result}\s*"
                          r"(?:\)|[=!]=\s*(?:NULL|0)|=[^=])")
        check = test.search(text, start, call.end() + REACH)
        if check:
            yield text.count("\n", 0, check.start()) + 1


def measure(judge: subjects.Build, tool: Path, tests: Path) -> tuple[dict[str, bool], int]:
    """Whether each reached check is covered both ways, and the branches that are covered."""
    for counts in judge.tree.rglob("*.gcda"):
        counts.unlink()
    common.output([tool, "replay", tests, "--allow", judge.tree, "--", *judge.command()],
                  judge.workplace())
    taken: dict[Path, dict[int, list[bool]]] = {}
    for counts in judge.tree.rglob("*.gcda"):
        data = json.loads(common.output(["gcov", "-b", "-j", "-t", counts], judge.tree))
        for file in data["files"]:
            lines = taken.setdefault(Path(data["current_working_directory"], file["file"]), {})
            for line in file["lines"]:
                now = [branch["count"] > 0 for branch in line["branches"]]
                number = line["line_number"]
                lines[number] = list(map(max, now, lines.get(number, now)))
    taken.pop(judge.tree / "harness.c")
    checks = {f"{path.name}:{line}": all(lines[line]) for path, lines in taken.items()
              for line in lines_of_checks(path.read_text(errors="replace"))
              if any(lines.get(line, []))}
    return checks, sum(sum(sides) for lines in taken.values() for sides in lines.values())


def run(name: str, folder: Path, options: Sequence[str], out: Path) -> Outcome:
    tool, ours = folder / "bin/pathsmith", subjects.build(name, "pathsmith-cc-asan", folder)
    judge, checker = (subjects.build(name, each, folder) for each in ("gcc-coverage", "gcc-asan"))
    shutil.rmtree(out, ignore_errors=True)
    findings = json.loads(common.output(
        [tool, "run", "--json", "-j", 1, "-o", out, *options, *ours.pathsmith_arguments()],
        ours.workplace()))["findings"]
    for finding in findings:
        replayed = json.loads(common.output(
            [tool, "replay", "--json", finding["test"], "--", *checker.command()],
            checker.workplace()))
        finding["repeats"] = replayed["failures"] > 0
    checks, branches = measure(judge, tool, out / "tests")
    (out / "missed-checks").write_text("".join(f"{at}\n" for at in checks if not checks[at]))
    return Outcome(sum(checks.values()), len(checks), branches, findings,
                   sum(finding["repeats"] for finding in findings))


def main() -> None:
    parser = common.parser(__doc__)
    parser.add_argument("--seconds", type=int, default=60)
    parser.add_argument("--seed", default="1")
    parser.add_argument("--only-failing", action="store_true", help="make no run without --fail")
    parser.add_argument("names", nargs="*", default=NAMES)
    arguments = parser.parse_args()
    for name in arguments.names:
        for label in ["with", "without"][:1 if arguments.only_failing else 2]:
            options = ["-t", f"{arguments.seconds}s", "--seed", arguments.seed,
                       *(["--fail", "alloc"] if label == "with" else [])]
            outcome = run(name, arguments.build, options,
                          arguments.build / f"subjects/{name}.{label}-failures")
            print(f"{name} {label}: {outcome}", flush=True)
            for finding in outcome.findings:
                print(f"  {finding['heading']} at {Path(finding['location']).name} in",
                      f"{finding['function']}{'' if finding['repeats'] else ', NOT REPEATED'}")


if __name__ == "__main__":
    main()
