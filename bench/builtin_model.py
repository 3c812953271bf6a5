#!/usr/bin/env python3
"""The built-in model, which is the mean of the models in bench/models.

    bench/builtin_model.py               prints src/rank/builtin_model.c
    bench/builtin_model.py --train NAME  learns bench/models/NAME.json anew

Each of those is learned from nothing, on one subject, in a row of short campaigns. So the mean of
the others has never seen that subject, and bench/learning.py judges it by that.
"""

import json
import re
import tempfile
from pathlib import Path
from typing import Any, Sequence

import builtin
import common
import subjects

Rows = dict[str, list[float]]

FOLDER = Path(__file__).parent / "models"
CAMPAIGNS, SECONDS, FIRST_SEED = 3, 10, 1001
LEAST_WEIGHT = 0.03
OPENING = """\
/* The mean of the models that were learned on %d programs. bench/builtin_model.py writes it. */
#include "rank/saved_model.h"

#define ROW(name, ...)                                                     \\
    {name, sizeof(name) - 1, LENGTH(((const float[]){__VA_ARGS__})), \\
     (const float[]){__VA_ARGS__}}

// clang-format off
const struct row saved_model_builtin[] = {"""


def mean_rows(without: Sequence[str] = ()) -> Rows:
    """It has every row that any model has, so that none of the built-in ones shows through."""
    models = {file.stem: json.loads(file.read_text()) for file in sorted(FOLDER.glob("*.json"))}
    kept = [rows for name, rows in models.items() if name not in without]
    sizes = {name: len(row) for rows in models.values() for name, row in rows.items()}
    return {name: [round(sum(rows[name][level] for rows in kept if name in rows)
                         / max(len(kept), 1), 2) + 0 for level in range(size)]
            for name, size in sorted(sizes.items())}


def heuristic_with(rows: Rows) -> dict[str, Any]:
    return {"format": 2, **builtin.mean_heuristic(""), "model": {"rows": rows}}


def train(name: str, build_folder: Path) -> None:
    build = subjects.build(name, "pathsmith-cc", build_folder)
    rows = mean_rows(without=[file.stem for file in FOLDER.glob("*.json")])
    for seed in range(FIRST_SEED, FIRST_SEED + CAMPAIGNS):
        with tempfile.TemporaryDirectory() as scratch:
            start, out = Path(scratch, "start.json"), Path(scratch, "out")
            start.write_text(json.dumps(heuristic_with(rows)))
            common.output([build_folder / "bin/pathsmith", "run", "-s", "auto", "-j", 1,
                           "--heuristic", start, "-t", f"{SECONDS}s", "--seed", seed, "-o", out,
                           *build.pathsmith_arguments()], build.workplace())
            learned = json.loads((out / "heuristic.json").read_text())["model"]["rows"]
        rows |= {key: row for key, row in learned.items()
                 if not re.search("^odds/|/function/", key)}
    lines = [f'"{key}": {json.dumps([round(value, 2) + 0 for value in row])}'
             for key, row in sorted(rows.items()) if any(row)]
    (FOLDER / f"{name}.json").write_text("{\n" + ",\n".join(lines) + "\n}\n")


def print_source() -> None:
    print(OPENING % len(list(FOLDER.glob("*.json"))))
    for name, row in mean_rows().items():
        if any(abs(value) >= LEAST_WEIGHT for value in row):
            print(f'    ROW("{name}", {", ".join(f"{value}f" for value in row)}),')
    print("    {0},\n};\n// clang-format on")


def main() -> None:
    parser = common.parser(__doc__)
    parser.add_argument("--train", nargs="+", default=[], metavar="NAME")
    options = parser.parse_args()
    for name in options.train:
        train(name, options.build)
    if not options.train:
        print_source()


if __name__ == "__main__":
    main()
