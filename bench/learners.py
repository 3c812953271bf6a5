#!/usr/bin/env python3
"""The default learner against the paper's Algorithm 2, from the same start.

    bench/learners.py [--seeds 3] [-n 1000] [--starts blank,built-in] [xmlwf sed cjson]

Algorithm 2 has 40 samples a round, of which it checks 4 three times, for up to 3 rounds. The
default's rounds get at most the executions that this took, and again a fifth of them. Each result
is judged by its mean coverage in ten trials of `learned`, on seeds that learning never used.
"""

import json
import tempfile
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import builtin
import common
import subjects

PAPER = "--algorithm paper --samples 40 --top 4 --checks 3 --rounds 3".split()
STARTS: dict[str, dict[str, Any]] = {"blank": {"weights": {}},
                                     "built-in": builtin.mean_heuristic("")}
# Of the default learner, in trials of full length: its checks, and a sample's mean over the rounds.
TRIALS_OF_CHECKS, TRIALS_A_SAMPLE = 6, 0.8


def evolving(trials: float) -> list[common.Word]:
    """The options with which the default's rounds take about so many."""
    samples = 12 if trials > 60 else 6
    rounds = max(int((trials - TRIALS_OF_CHECKS) / TRIALS_A_SAMPLE / samples), 1)
    return ["--checks", 2, "--samples", samples, "--rounds", rounds]


def executions_of(history: list[dict[str, Any]]) -> int:
    return int(sum((row["samples"] + row["top"] * row["checks"]) * row["executions"]
                   for row in history))


@dataclass(frozen=True)
class Lesson:
    build_folder: Path
    build: subjects.Build
    executions: int  # Of a trial.
    start: Path

    def arguments(self) -> list[common.Word]:
        return ["-n", self.executions, *self.build.pathsmith_arguments()]

    def judge(self, heuristic: Path) -> float:
        report = common.pathsmith(
            self.build_folder, "compare",
            ["-s", "learned", "--seed", 1, "--heuristic", heuristic, *self.arguments()],
            self.build.workplace())
        return float(report["strategies"]["learned"]["mean"])

    def learn(self, seed: int, *options: common.Word) -> tuple[int, float]:
        """The executions that the rounds took, and the coverage of their heuristic."""
        with tempfile.TemporaryDirectory() as out:
            report = common.output([self.build_folder / "bin/pathsmith", "learn", "--json", "-o",
                                    out, "--seed", seed, "--heuristic", self.start, *options,
                                    *self.arguments()], self.build.workplace())
            coverage = self.judge(Path(out, "heuristic.json"))
        return executions_of(json.loads(report)["history"]), coverage

    def contest(self, seed: int) -> str:
        spent, covered = self.learn(seed, *PAPER)
        ours = [self.learn(seed, *evolving(spent / self.executions / part)) for part in (1, 5)]
        return f"paper {covered:.0f} in {spent} executions; default " + ", ".join(
            f"{our_covered:.0f} in {our_spent}" for our_spent, our_covered in ours)


def main() -> None:
    parser = common.parser(__doc__)
    parser.add_argument("--seeds", type=int, default=3)
    parser.add_argument("-n", dest="executions", type=int, default=1000)
    parser.add_argument("--starts", type=lambda text: text.split(","), default=list(STARTS))
    parser.add_argument("names", nargs="*", default=["xmlwf", "sed", "cjson"])
    options = parser.parse_args()
    for name in options.names:
        build = subjects.build(name, "pathsmith-cc", options.build)
        for start in options.starts:
            with tempfile.NamedTemporaryFile("w") as file:
                json.dump({"format": 1, **STARTS[start]}, file)
                file.flush()
                lesson = Lesson(options.build, build, options.executions, Path(file.name))
                print(f"{name}, from {start}: {lesson.judge(lesson.start):.0f}", flush=True)
                for seed in range(1, options.seeds + 1):
                    print(f"  seed {seed}: {lesson.contest(seed)}", flush=True)


if __name__ == "__main__":
    main()
