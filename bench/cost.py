#!/usr/bin/env python3
"""What an execution of a built program costs, and which solver tiers answer its queries.

    bench/cost.py -i grep.input -- ./grep aaaaaaaaaa /dev/null

Options that it does not know go to `pathsmith compare`.
"""

import sys
from pathlib import Path

import common


def main() -> None:
    parser = common.parser(__doc__)
    parser.add_argument("--trials", type=int, default=5)
    split = sys.argv.index("--") if "--" in sys.argv else len(sys.argv)
    options, rest = parser.parse_known_args(sys.argv[1:split])
    report = common.pathsmith(options.build, "compare",
                              ["-s", "learned", "-j", 1, "--seed", 1, "--trials", options.trials,
                               *rest, *sys.argv[split:]], Path.cwd())
    queries = report["solver_queries"]
    print(f"branches    {report['branches_total']}, of which a trial covers "
          f"{report['strategies']['learned']['mean']:.0f}")
    print("CPU, ms    ", ", ".join(f"{name} {value:.3f}"
                                   for name, value in common.cost_split(report).items()))
    print(f"worker      {report['peak_worker_bytes'] / 2**20:.0f} MB")
    print("queries    ", ", ".join(f"{tier} {100 * count / max(sum(queries.values()), 1):.2f}%"
                                   for tier, count in queries.items()))


if __name__ == "__main__":
    main()
