#!/usr/bin/env python3
"""The mean of the heuristics in bench/heuristics, which is the built-in one.

    bench/builtin.py                          prints src/rank/builtin.c
    bench/builtin.py --without grep > h.json  writes a heuristic that has never seen grep
"""

import argparse
import json
import statistics
from pathlib import Path

PARTS = {"weights": "FEATURE", "habits": "HABIT"}
OPENING = """\
/* The mean of the heuristics that were learned on six programs. bench/builtin.py writes it. */
#include "rank/feature_table.h"
#include "rank/heuristic.h"

const struct heuristic heuristic_builtin = {
    .failure_limit = 70,"""


def mean_heuristic(without: str) -> dict[str, dict[str, float]]:
    files = sorted((Path(__file__).parent / "heuristics").glob("*.json"))
    learned = [json.loads(file.read_text()) for file in files if file.stem != without]
    return {part: {name: round(statistics.mean(one[part].get(name, 0) for one in learned), 2)
                   for name in learned[0][part]} for part in PARTS}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__,
                                     formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--without", default="", metavar="NAME")
    without = parser.parse_args().without
    mean = mean_heuristic(without)
    if without:
        print(json.dumps({"format": 1, **mean}, indent=2))
        return
    print(OPENING)
    for part, prefix in PARTS.items():
        for name, value in mean[part].items():
            print(f"    .{part}[{prefix}_{name}] = {value + 0},")
    print("};")


if __name__ == "__main__":
    main()
