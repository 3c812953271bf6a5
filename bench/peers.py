#!/usr/bin/env python3
"""The coverage of `pathsmith run` beside that of fuzzers, in the same time on one core.

    bench/peers.py [--seconds 60] [--trials 3] [--tools auto,afl,cmplog] [xmlwf sed ...]
    bench/peers.py --seconds 30 [--asan] [--tools auto,libfuzzer,afl] libraries | libpng tiff ...

Each tool has the same seed input and the same most bytes. Every corpus is replayed on one llvm-cov
build, which counts the branch outcomes. A tool named no-PART is `auto` without that part. On a
library, `afl` has CmpLog. Trials run side by side, one on each core that this process may use.
"""

import argparse
import math
import statistics

import common
import subjects
from contest import PEERS, Contest, Score, on_free_cores
from libraries import LIBRARIES

GROUPS = {"programs": ["xmlwf", "sed", "grep", "gawk", "cjson"], "libraries": list(LIBRARIES)}


def hold(contest: Contest, tools: list[str], seconds: int, trials: int) -> dict[str, list[Score]]:
    neutral = contest.neutral_build()
    runners = {tool: contest.prepare(tool) for tool in tools}
    return on_free_cores(lambda tool, seed, core: contest.score(runners[tool], neutral, core,
                                                                seconds, seed), tools, trials)


def show_branches(name: str, scores: dict[str, list[Score]]) -> list[float]:
    """Returns auto's branches over the better peer's, if both have run."""
    counts = {tool: [score.branches for score in scores[tool]] for tool in scores}
    means = {tool: statistics.mean(counts[tool]) for tool in counts}
    best = max(means.get(tool, 0) for tool in PEERS)
    ratios = [means["auto"] / best] if best and "auto" in means else []
    print(f"{name}:", ", ".join(f"{tool} {means[tool]:.0f} {counts[tool]}" for tool in counts)
          + "".join(f"; {ratio:.2f} times the better peer" for ratio in ratios), flush=True)
    return ratios


def show_losses(table: list[dict[str, list[Score]]]) -> None:
    """What each tool named no-PART covers beside auto, over all subjects and trials."""
    for tool in [tool for tool in table[0] if tool.startswith("no-") and "auto" in table[0]]:
        changes = [100 * math.log(ours.branches / whole.branches)
                   for scores in table for ours, whole in zip(scores[tool], scores["auto"])]
        error = statistics.pstdev(changes) / math.sqrt(len(changes))
        print(f"{tool} beside auto: {statistics.mean(changes):+.1f}%, give or take {error:.1f}")


def show_rates(scores: dict[str, list[Score]]) -> list[float]:
    """Returns the rate of auto's `havoc` over libFuzzer's, if both have run."""
    rates = {tool: statistics.mean(score.rate for score in scores[tool]) for tool in scores}
    ratios = [rates["auto"] / rates["libfuzzer"]] \
        if rates.get("auto") and rates.get("libfuzzer") else []
    labels = {tool: tool if tool in PEERS else f"{tool}'s havoc" for tool in rates}
    print("  executions a CPU-second:",
          ", ".join(f"{labels[tool]} {rate:.0f}" for tool, rate in rates.items())
          + "".join(f"; {ratio:.3f} times libFuzzer" for ratio in ratios), flush=True)
    return ratios


def parse_options() -> argparse.Namespace:
    parser = common.parser(__doc__)
    parser.add_argument("--seconds", type=int, default=60)
    parser.add_argument("--trials", type=int, default=3)
    parser.add_argument("--asan", action="store_true", help="build with AddressSanitizer")
    parser.add_argument("--tools", type=lambda text: text.split(","))
    parser.add_argument("names", nargs="*", default=["programs"])
    options = parser.parse_args()
    options.names = [name for word in options.names for name in GROUPS.get(word, [word])]
    for tool in options.tools or []:
        if tool not in ("auto", *PEERS) and not tool.startswith("no-"):
            parser.error(f"there is no tool '{tool}'")
    for name in options.names:
        if name not in subjects.SUBJECTS or not subjects.SUBJECTS[name].source:
            parser.error(f"there is no subject '{name}' that reads a file")
        if "libfuzzer" in (options.tools or []) and name not in LIBRARIES:
            parser.error(f"{name} has no harness for libFuzzer")
    return options


def main() -> None:
    options = parse_options()
    coverage, speed, table = [], [], []
    for name in options.names:
        contest = Contest(name, options.build, options.asan)
        scores = hold(contest, options.tools or contest.default_tools(), options.seconds,
                      options.trials)
        coverage += show_branches(name, scores)
        speed += show_rates(scores)
        table.append(scores)
    show_losses(table)
    if coverage:
        print(f"auto over the better peer: median {statistics.median(coverage):.2f}, least "
              f"{min(coverage):.2f}, geometric mean {statistics.geometric_mean(coverage):.2f}")
    if speed:
        print("havoc's executions over libFuzzer's: geometric mean "
              f"{statistics.geometric_mean(speed):.3f}")


if __name__ == "__main__":
    main()
