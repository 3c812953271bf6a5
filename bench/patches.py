#!/usr/bin/env python3
"""The lines of Debian's own patches that a campaign covers, with --diff and without. The builds
have all of a package's patches, so one that a later one has overwritten is passed over."""

import json
import os
import re
import subprocess
import tempfile
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Any, Iterator, Optional

import common
import subjects

SUBJECTS = ["xmlwf", "libxml2", "libpng", "tiff", "freetype", "libexif"]
LEAST_LINES = 3


def run(tool: Path, build: subjects.Build, out: Path, *options: common.Word) -> Optional[Any]:
    """None if the diff does not match the build."""
    words = [tool, "run", "--json", "-j", 1, "-o", out, *options, *build.pathsmith_arguments()]
    done = subprocess.run([str(word) for word in words], cwd=build.workplace(), capture_output=True)
    if done.returncode > 1 and b"--diff" not in done.stderr and b"the diff" not in done.stderr:
        raise SystemExit(done.stderr.decode())
    return json.loads(done.stdout) if done.stdout else None


def patches_of(tool: Path, build: subjects.Build) -> Iterator[Path]:
    """Those that change a line which the seed misses, and which some call may lead to."""
    folder = build.tree / "debian/patches"
    for name in re.findall(r"^[^#\s]+", (folder / "series").read_text(), re.M):
        with tempfile.TemporaryDirectory() as out:
            report = run(tool, build, Path(out), "-n", 1, "--diff", folder / name)
        lines = report["changed_lines"] if report else {"total": 0}
        if lines["total"] >= LEAST_LINES and any(line["reason"] != "uncalled"
                                                 for line in lines["missed"]):
            yield folder / name


def lines_run(tool: Path, build: subjects.Build, seconds: int, seed: int) -> set[str]:
    """By a campaign that knows of no diff, as /PATH:LINE."""
    with tempfile.TemporaryDirectory() as out:
        run(tool, build, Path(out), "-t", f"{seconds}s", "--seed", seed)
        listing = common.output([tool, "export", out, "--format", "lcov", "-"], build.workplace())
    return {f"{file}:{line}" for file, record in re.findall(r"SF:(.*)\n((?:.*\n)*?)end_of", listing)
            for line in re.findall(r"^DA:(\d+),[1-9]", record, re.M)}


def directed(tool: Path, build: subjects.Build, patch: Path, seconds: int, seed: int) -> Any:
    with tempfile.TemporaryDirectory() as out:
        report = run(tool, build, Path(out), "-t", f"{seconds}s", "--seed", seed, "--diff", patch)
    return report["changed_lines"] if report else None


def main() -> None:
    parser = common.parser(__doc__)
    parser.add_argument("--seconds", type=int, default=20)
    parser.add_argument("--seeds", default="1,2")
    parser.add_argument("subjects", nargs="*", default=SUBJECTS)
    arguments = parser.parse_args()
    tool, seeds = arguments.build / "bin/pathsmith", list(map(int, arguments.seeds.split(",")))
    sums = [0.0, 0.0, 0.0]
    print("| Patch | Changed lines | Covered without | With `--diff` |\n|---|---|---|---|")
    with ThreadPoolExecutor(len(os.sched_getaffinity(0))) as pool:
        for name in arguments.subjects:
            build = subjects.build(name, "pathsmith-cc", arguments.build)
            chosen = list(patches_of(tool, build))
            plain = [pool.submit(lines_run, tool, build, arguments.seconds, seed)
                     for seed in seeds if chosen]
            steered = [[pool.submit(directed, tool, build, patch, arguments.seconds, seed)
                        for seed in seeds] for patch in chosen]
            for patch, futures in zip(chosen, steered):
                results = [future.result() for future in futures]
                places = [line["location"] for line in results[0]["missed"] + results[0]["reached"]]
                without = sum(any(line.endswith(f"/{place}") for line in future.result())
                              for future in plain for place in places)
                row = [len(places), without / len(seeds),
                       sum(result["covered"] for result in results) / len(seeds)]
                sums = [total + more for total, more in zip(sums, row)]
                print(f"| {name}: {patch.stem[:40]} |", *(f"{cell:g} |" for cell in row),
                      flush=True)
    print("| All |", *(f"{cell:g} |" for cell in sums))


if __name__ == "__main__":
    main()
