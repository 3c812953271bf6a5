#!/usr/bin/env python3
"""Checks pathsmith-cc on random programs from Csmith.

Each must print the same checksum as with clang, and give no finding. Then its globals are made
symbolic: bench/audit.c checks its traces, and tests/twins.c that both bodies take the same
branches. A program that does not end at once with clang is passed over.
"""

import json
import re
import signal
import subprocess
import sys
import tempfile
from collections import Counter
from pathlib import Path
from typing import Optional, Sequence

import common

OPTIONS = ["--max-funcs", "3", "--max-block-depth", "3", "--max-array-dim", "2",
           "--max-array-len-per-dim", "5"]
FLAGS = ["-w", "-I/usr/include/csmith"]
ROUNDS = 12
PLAIN_SECONDS = 0.1  # Of CPU, so that a busy machine picks the same programs.
# Unions are left out, since they may hold pointers.
GLOBAL = re.compile(r"^static (?:volatile )?(?:u?int\d+_t|struct \w+) +(g_\d+)\b", re.MULTILINE)


def run(command: Sequence[common.Word], folder: Path) -> str:
    return subprocess.run([str(word) for word in command], cwd=folder, timeout=300, check=True,
                          stdout=subprocess.PIPE, text=True).stdout


def with_symbolic_globals(source: str) -> str:
    """The program with its numbers as input, and observed where they went into the checksum."""
    blends = "".join(f"audit_blend(&{name}, sizeof {name});" for name in GLOBAL.findall(source))
    return (source.replace('#include "csmith.h"', '#include "csmith.h"\n#include "audit.h"\n'
                           "#define transparent_crc(value, name, flag) audit_observe(value)")
            .replace("platform_main_begin();", "audit_begin();" + blends))


def plain_checksum(folder: Path) -> Optional[str]:
    run(["clang", *FLAGS, "program.c", "-o", "plain"], folder)
    done = subprocess.run(["./plain"], cwd=folder, stdout=subprocess.PIPE, text=True,
                          preexec_fn=lambda: signal.setitimer(signal.ITIMER_PROF, PLAIN_SECONDS))
    return done.stdout if done.returncode == 0 else None


def compare_bodies(build: Path, folder: Path) -> Counter[str]:
    done = subprocess.run([str(build / "tests/twins"), "run", "--seed", "1", "-n", str(ROUNDS),
                           "--hang-branches", "1000000", "--", "./symbolic"],
                          cwd=folder, stdout=subprocess.PIPE, text=True)
    return Counter(fast_runs=json.loads(done.stdout)["fast"], wrong_bodies=done.returncode)


def check(build: Path, seed: int, folder: Path) -> Counter[str]:
    source = run(["csmith", "--seed", seed, *OPTIONS], folder)
    (folder / "program.c").write_text(source)
    (folder / "symbolic.c").write_text(with_symbolic_globals(source))
    expected = plain_checksum(folder)
    if expected is None:
        return Counter(passed_over=1)
    compiler: list[common.Word] = [build / "bin/pathsmith-cc", "-O2", *FLAGS]
    run([*compiler, "program.c", "-o", "program"], folder)
    run([*compiler, "-I", common.ROOT / "bench", "symbolic.c", "-o", "symbolic"], folder)
    audit = subprocess.run([str(build / "tests/audit"), "./symbolic", str(ROUNDS)], cwd=folder,
                           stdout=subprocess.PIPE, text=True)
    if not audit.stdout:
        sys.exit(f"seed {seed}: the audit could not run")
    report = common.pathsmith(build, "run", ["-j", 1, "-n", 1, "--", "./program", "@arg:1"], folder)
    return Counter(json.loads(audit.stdout), programs=1, **compare_bodies(build, folder),
                   wrong_findings=len(report["findings"]) + report["unconfirmed"],
                   wrong_checksums=int(run(["./program"], folder) != expected))


def count_faults(counts: Counter[str]) -> int:
    return sum(count for name, count in counts.items() if name.startswith("wrong_"))


def main() -> None:
    parser = common.parser(__doc__)
    parser.add_argument("--programs", type=int, default=500)
    parser.add_argument("--seed", type=int, default=1, help="Csmith's seed for the first program")
    options = parser.parse_args()
    totals: Counter[str] = Counter()
    seed = options.seed
    with tempfile.TemporaryDirectory() as folder:
        while totals["programs"] < options.programs:
            counts = check(options.build, seed, Path(folder))
            if count_faults(counts):
                print(f"seed {seed}: {dict(counts)}", file=sys.stderr)
            totals.update(counts)
            seed += 1
    print(json.dumps({**totals, "cpu_seconds": round(common.children_cpu(), 1)}, sort_keys=True))
    sys.exit(1 if count_faults(totals) else 0)


if __name__ == "__main__":
    main()
