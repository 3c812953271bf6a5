#!/usr/bin/env python3
"""The coverage of `pathsmith run` beside that of another build of Pathsmith, in the same time.

    bench/builds.py OTHER_BUILD [--seconds 10] [--trials 3] [xmlwf sed ...]

The two run at once, each on one core, with subjects that each has compiled. They count the same
branches.
"""

import statistics
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import common
import subjects


def cover(build_folder: Path, name: str, seed: int, seconds: int) -> int:
    build = subjects.build(name, "pathsmith-cc", build_folder)
    options = ["-j", "1", "--seed", str(seed), "-t", f"{seconds}s", *build.pathsmith_arguments()]
    report = common.pathsmith(build_folder, "run", options, build.workplace())
    return int(report["branches_covered"])


def main() -> None:
    parser = common.parser(__doc__)
    parser.add_argument("--seconds", type=int, default=10)
    parser.add_argument("--trials", type=int, default=3)
    parser.add_argument("other", type=lambda path: Path(path).resolve())
    parser.add_argument("names", nargs="*",
                        default=["xmlwf", "sed", "grep", "gawk", "cjson", "tree"])
    options = parser.parse_intermixed_args()
    folders = [options.build, options.other]
    ratios = []
    for name in options.names:
        with ThreadPoolExecutor(len(folders)) as pool:
            list(pool.map(lambda folder: subjects.build(name, "pathsmith-cc", folder), folders))
            pairs = [list(pool.map(lambda at: cover(at, name, seed, options.seconds), folders))
                     for seed in range(1, options.trials + 1)]
        ours, theirs = zip(*pairs)
        ratios.append(statistics.mean(ours) / statistics.mean(theirs))
        print(f"{name}: {ours} against {theirs}: {ratios[-1]:.3f}", flush=True)
    print(f"geometric mean {statistics.geometric_mean(ratios):.3f}")


if __name__ == "__main__":
    main()
