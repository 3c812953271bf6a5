#!/usr/bin/env python3
"""What a model is worth on a later release: the branches covered with it in two thirds of the
time, beside those of a cold start.

    bench/releases.py [--seconds 15] [--trials 3] [libpng ...]

The model is that of one minute's `run` on the earlier release. No test is carried over.
"""

import statistics
import tempfile
from pathlib import Path

import common
import subjects
from contest import on_free_cores
from libraries import LATER

TRAINING = ["-t", "1m", "--seed", "1001"]


def measure(name: str, build: Path, seconds: int, trials: int) -> dict[str, float]:
    earlier, later = (subjects.build(each, "pathsmith-cc", build)
                      for each in (name, f"{name}-later"))
    with tempfile.TemporaryDirectory() as out:
        common.output([build / "bin/pathsmith", "run", "-j", 1, *TRAINING, "-o", out,
                       *earlier.pathsmith_arguments()], earlier.workplace())
        starts = {"cold": ["-t", f"{seconds}s"],
                  "warm": ["-t", f"{seconds * 2 / 3}s", "--heuristic", f"{out}/heuristic.json"]}

        def trial(start: str, seed: int, _core: int) -> int:
            return int(common.pathsmith(build, "run", ["-s", "auto", "-j", 1, "--seed", seed,
                                                       *starts[start],
                                                       *later.pathsmith_arguments()],
                                        later.workplace())["branches_covered"])

        counts = on_free_cores(trial, list(starts), trials)
    return {start: statistics.geometric_mean(counts[start]) for start in counts}


def main() -> None:
    parser = common.parser(__doc__)
    parser.add_argument("--seconds", type=int, default=15)
    parser.add_argument("--trials", type=int, default=3)
    parser.add_argument("names", nargs="*", default=[name.removesuffix("-later") for name in LATER])
    options = parser.parse_args()
    for name in options.names:
        means = measure(name, options.build, options.seconds, options.trials)
        print(f"{name}: cold {means['cold']:.0f}, warm {means['warm']:.0f}, "
              f"ratio {means['warm'] / means['cold']:.3f}", flush=True)


if __name__ == "__main__":
    main()
