#!/usr/bin/env python3
"""What the model of `auto` is worth: the branches covered with it in some time, beside those
covered without it in that time and in twice as much.

    bench/learning.py [--seconds 15] [--trials 3] [--before BUILD] [libpng ...]

A subject starts from the mean of the other subjects' models, which has never seen it. `frozen`
keeps that as it is, and `control` has no model. `before` is the default of an earlier build of
Pathsmith. Branches are Pathsmith's own count.
"""

import itertools
import json
import math
import sqlite3
import statistics
import tempfile
from contextlib import closing
from pathlib import Path

import builtin_model
import common
import subjects
from contest import on_free_cores

LEFT_OUT: dict[str, list[str]] = {"learning": [], "frozen": ["--without", "adaptation"],
                                  "control": ["--without", "learning"]}
LEAST_GAIN = 1.02  # Of the control, in the second half. A subject with less has nothing to show.
Means = dict[str, float]


def measure(name: str, builds: dict[str, Path], seconds: int, trials: int) -> Means:
    programs = {tool: subjects.build(name, "pathsmith-cc", builds[tool]) for tool in builds}
    start = builtin_model.heuristic_with(builtin_model.mean_rows(without=[name]))

    def trial(tool: str, seed: int, core: int) -> list[int]:
        """The branches after `seconds`, and at the end."""
        with tempfile.TemporaryDirectory() as scratch:
            heuristic, out = Path(scratch, "start.json"), Path(scratch, "out")
            heuristic.write_text(json.dumps(start))
            options = ["-s", "auto", "--heuristic", str(heuristic)] if tool in LEFT_OUT else []
            options += LEFT_OUT.get(tool, [])
            common.output(["taskset", "-c", core, builds[tool] / "bin/pathsmith", "run", "-j", 1,
                           "--seed", seed, "-t", f"{seconds * (2 if tool == 'control' else 1)}s",
                           "-o", out, *options, *programs[tool].pathsmith_arguments()],
                          programs[tool].workplace())
            with closing(sqlite3.connect(out / "campaign.db")) as database:
                return list(database.execute("SELECT sum(seconds <= ?), count(*) FROM coverage",
                                             [seconds]).fetchone())

    counts = on_free_cores(trial, list(builds), trials)
    means = {tool: statistics.geometric_mean(one[0] for one in counts[tool]) for tool in counts}
    return means | {"twice": statistics.geometric_mean(one[1] for one in counts["control"])}


def p_value(differences: list[float]) -> float:
    """Two-sided, over all the ways to flip their signs."""
    sums = [abs(sum(sign * each for sign, each in zip(signs, differences)))
            for signs in itertools.product((1, -1), repeat=len(differences))]
    return sum(each >= sums[0] for each in sums) / len(sums)


def show_ratio(table: list[Means], ours: str, theirs: str) -> None:
    logs = [math.log(means[ours] / means[theirs]) for means in table]
    print(f"{ours} over {theirs}, on {len(logs)} subjects: {math.exp(statistics.mean(logs)):.3f}, "
          f"least {math.exp(min(logs)):.3f}, p = {p_value(logs):.3f}")


def main() -> None:
    parser = common.parser(__doc__)
    parser.add_argument("--seconds", type=int, default=15)
    parser.add_argument("--trials", type=int, default=3)
    parser.add_argument("--before", type=lambda path: Path(path).resolve(), metavar="BUILD")
    parser.add_argument("names", nargs="*",
                        default=sorted(file.stem for file in builtin_model.FOLDER.glob("*.json")))
    options = parser.parse_args()
    builds = dict.fromkeys(LEFT_OUT, options.build)
    builds |= {"before": options.before} if options.before else {}
    table = []
    for name in options.names:
        table.append(measure(name, builds, options.seconds, options.trials))
        print(f"{name}:", ", ".join(f"{tool} {mean:.0f}" for tool, mean in table[-1].items()),
              flush=True)
    rising = [means for means in table if means["twice"] >= LEAST_GAIN * means["control"]]
    if rising:
        show_ratio(rising, "learning", "twice")
    for ours, theirs in (("learning", "control"), ("learning", "frozen"), ("frozen", "control"),
                         ("control", "before"), ("learning", "before")):
        if theirs in builds:
            show_ratio(table, ours, theirs)


if __name__ == "__main__":
    main()
