#!/usr/bin/env python3
"""One campaign on each of some programs that need a harness in C++, arguments, files or a socket.

    bench/unmodified.py [--seconds 60] [--seed 1] [gif2rgb ...]

Each has one seed and one core. Its findings are then replayed on a build by clang.
"""

import json
import tempfile
from pathlib import Path

import common
import compilers
import subjects
from applications import APPLICATIONS

SANITIZED = {"gif2rgb"}


def measure(name: str, build: Path, seconds: int, seed: int) -> None:
    ours, plain = (subjects.build(name, compilers.with_asan(each) if name in SANITIZED else each,
                                  build) for each in ("pathsmith-cc", "clang"))
    pathsmith = build / "bin/pathsmith"
    with tempfile.TemporaryDirectory() as out:
        report = json.loads(common.output(
            [pathsmith, "run", "--json", "-j", 1, "-t", f"{seconds}s", "--seed", seed, "-o", out,
             *ours.pathsmith_arguments()], ours.workplace()))
        print(f"{name}: {report['stages']['initial']['gains']} branches from the seed, "
              f"{report['branches_covered']} of {report['branches_total']} in all; "
              f"{report['executions'] + report['fast_executions']} executions", flush=True)
        for finding in report["findings"]:
            [run] = json.loads(common.output(
                [pathsmith, "replay", "--json", finding["test"], "--", *plain.command()],
                plain.workplace()))["runs"]
            print(f"  {finding['heading']} at {finding['location']} after "
                  f"{finding['executions']} traced; on clang's build: {run['outcome']}", flush=True)


def main() -> None:
    parser = common.parser(__doc__)
    parser.add_argument("--seconds", type=int, default=60)
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("names", nargs="*", default=list(APPLICATIONS))
    options = parser.parse_args()
    for name in options.names:
        measure(name, options.build, options.seconds, options.seed)


if __name__ == "__main__":
    main()
