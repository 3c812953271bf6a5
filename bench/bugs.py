#!/usr/bin/env python3
"""The faults that `pathsmith run` finds, beside those that libFuzzer and AFL++ find in the same
time on one core, all with AddressSanitizer.

    bench/bugs.py [--seconds 120] [--trials 2] [--tools auto,libfuzzer-fork,afl] [stb-vorbis ...]

For each fault it gives each tool's seconds to the first hit, trial by trial.
"""

import tempfile
from pathlib import Path

import common
import faults
from contest import PEERS, Contest, Runner, on_free_cores
from faults import Fault
from faulty import FAULTY
from trial import Crash, Trial

Hits = dict[Fault, float]  # The seconds to the first hit.


def hunt(contest: Contest, tools: list[str], seconds: int, trials: int) -> dict[str, list[Hits]]:
    judge = contest.build(faults.VARIANT, may_have_asan=False)
    runners: dict[str, Runner] = {tool: contest.prepare(tool) for tool in tools}
    unseen: set[str] = set()

    def hits(tool: str, seed: int, core: int) -> Hits:
        with tempfile.TemporaryDirectory() as out:
            crashes = runners[tool](Trial(Path(out), core, seconds, seed)).crashes
        timely: list[Crash] = sorted(crash for crash in crashes if crash.seconds <= seconds)
        first: Hits = {}
        for crash, verdict in zip(timely, faults.judge(judge, [each.input for each in timely])):
            if verdict.fault:
                first.setdefault(verdict.fault, crash.seconds)
            elif Path(crash.location).name in verdict.bad_indices:
                unseen.add(crash.location)
            elif crash.location:
                print(f"  not confirmed: {crash.location}, on the input {crash.input.hex()}")
        return first

    results = on_free_cores(hits, tools, trials)
    if unseen:
        print("  not counted, since only an assertion confirms them:", *sorted(unseen))
    return results


def found_by(results: dict[str, list[Hits]], tools: list[str]) -> set[Fault]:
    return {fault for tool in tools for hits in results.get(tool, []) for fault in hits}


def show(results: dict[str, list[Hits]]) -> None:
    for fault in sorted(found_by(results, list(results))):
        print(f"  {fault.function:40} {fault.kind:24}",
              *(tool + " " + " ".join(f"{hits[fault]:5.1f}" if fault in hits else "    -"
                                      for hits in trials) for tool, trials in results.items()),
              sep="   ")


def main() -> None:
    parser = common.parser(__doc__)
    parser.add_argument("--seconds", type=int, default=120)
    parser.add_argument("--trials", type=int, default=2)
    parser.add_argument("--tools", type=lambda text: text.split(","),
                        default=["auto", "libfuzzer-fork", "afl"])
    parser.add_argument("names", nargs="*", default=list(FAULTY))
    options = parser.parse_args()
    ours = theirs = missed = 0
    for name in options.names:
        if name not in FAULTY:
            parser.error(f"there is no subject '{name}' with faults")
        print(f"{name}:", flush=True)
        results = hunt(Contest(name, options.build, has_asan=True), options.tools,
                       options.seconds, options.trials)
        show(results)
        own, others = found_by(results, ["auto"]), found_by(results, list(PEERS))
        print("  faults:", ", ".join(f"{tool} {len(found_by(results, [tool]))}" for tool in results)
              + f"; the peers together {len(others)}, and {len(others - own)} that auto missed",
              flush=True)
        ours, theirs, missed = ours + len(own), theirs + len(others), missed + len(others - own)
    print(f"in all: auto {ours}, the peers together {theirs}, and {missed} that auto missed")


if __name__ == "__main__":
    main()
