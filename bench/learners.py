#!/usr/bin/env python3
"""The default learner, given a fifth of the executions of the paper's Algorithm 2.

    bench/learners.py [--seeds 3] [-n 1000] [xmlwf sed cjson]

Algorithm 2 has 40 samples a round, of which it checks 4 three times, for up to 3 rounds. Each
result is judged by its mean coverage in ten trials, on seeds that learning never used.
"""

import json
import tempfile
from dataclasses import dataclass
from pathlib import Path

import common
import subjects

PAPER = "--algorithm paper --samples 40 --top 4 --checks 3 --rounds 3".split()
EVOLVE = "--checks 2 --rounds 3".split()
# With those settings, what the default learner runs, in trials of full length.
TRIALS_A_SAMPLE, TRIALS_OF_CHECKS = 2.5, 6


@dataclass(frozen=True)
class Lesson:
    build_folder: Path
    build: subjects.Build
    executions: int  # Of a trial.

    def arguments(self) -> list[common.Word]:
        return ["-n", self.executions, *self.build.pathsmith_arguments()]

    def judge(self, *options: common.Word) -> float:
        report = common.pathsmith(self.build_folder, "compare",
                                  ["-s", "learned", "--seed", 1, *options, *self.arguments()],
                                  self.build.workplace())
        return float(report["strategies"]["learned"]["mean"])

    def learn(self, *options: common.Word) -> tuple[int, float]:
        """The executions that learning took, and the coverage of its heuristic."""
        with tempfile.TemporaryDirectory() as out:
            report = common.output([self.build_folder / "bin/pathsmith", "learn", "--json", "-o",
                                    out, *options, *self.arguments()], self.build.workplace())
            coverage = self.judge("--heuristic", Path(out, "heuristic.json"))
        return json.loads(report)["executions"], coverage


def main() -> None:
    parser = common.parser(__doc__)
    parser.add_argument("--seeds", type=int, default=3)
    parser.add_argument("-n", dest="executions", type=int, default=1000)
    parser.add_argument("names", nargs="*", default=["xmlwf", "sed", "cjson"])
    options = parser.parse_args()
    for name in options.names:
        lesson = Lesson(options.build, subjects.build(name, "pathsmith-cc", options.build),
                        options.executions)
        print(f"{name}: the built-in heuristic covers {lesson.judge():.0f}", flush=True)
        for seed in range(1, options.seeds + 1):
            spent, covered = lesson.learn("--seed", seed, *PAPER)
            trials = spent / 5 / options.executions
            pairs = int((trials - TRIALS_OF_CHECKS) / TRIALS_A_SAMPLE / 2)
            our_spent, our_covered = lesson.learn("--seed", seed, "--samples", 2 * pairs, *EVOLVE)
            print(f"  seed {seed}: paper {covered:.0f} in {spent} executions, "
                  f"default {our_covered:.0f} in {our_spent}", flush=True)


if __name__ == "__main__":
    main()
