#!/usr/bin/env python3
"""Simulates a recorded campaign on more ranks.

    bench/scaling.py learned --samples 4000
    bench/scaling.py ran --ranks 256 --pace 30 --size 4096

For learn and compare it gives the time, and runs nothing. Each batch of trials is handed out in
order to the first free rank, and must end before the next begins. Rank 0 also records each trial,
one at a time, at the cost that the campaign recorded. Ranks are equally fast, and starting the job
and examining findings are free.

For run, recorded with -j 1 and -t, it gives what sharing the tests costs. The recorded command runs
again under mpirun, with the workers of bench/standin.c. Each stands for a rank, and needs for a
test, on average, the CPU time after which the recording found it.
"""

import argparse
import contextlib
import heapq
import itertools
import json
import math
import operator
import random
import sqlite3
import subprocess
import sys
import tempfile
from pathlib import Path

RANKS = (1, 2, 4, 8, 16, 32, 64, 128, 256, 512, 1000)
Batch = tuple[str, list[float]]  # A phase, and the seconds of its trials.
REAL_RANKS = 8  # That the stand-ins are dealt out to.
FAST_RATE = 50_000  # The untraced executions that a stand-in reports each second.
MPIRUN = ["mpirun", "--oversubscribe", "--bind-to", "none", "--mca", "btl", "self,vader",
          "--mca", "oob_tcp_if_include", "lo"]


def setting(database: sqlite3.Connection, name: str) -> str:
    return str(dict(database.execute("SELECT name, value FROM settings")).get(name))


def read_campaign(database: sqlite3.Connection) -> tuple[list[Batch], float]:
    """The batches in order, and the CPU time for a trial that no worker accounts for."""
    rows = database.execute("SELECT phase, round, cpu_seconds FROM trials WHERE finished "
                            "AND strategy = 'learned' "
                            "ORDER BY round, phase = 'check', position").fetchall()
    overhead, = database.execute(
        "SELECT ((SELECT total(cpu_seconds) FROM invocations) - total(cpu_seconds)) / count(*) "
        "FROM trials").fetchone()
    batches = [(phase, [row[2] for row in group])
               for (phase, _), group in itertools.groupby(rows, operator.itemgetter(0, 1))]
    return batches, max(overhead or 0.0, 0.0)


def enlarge(batches: list[Batch], samples: int) -> list[Batch]:
    """Gives each Find that many trials, drawn from its own."""
    chance = random.Random(1)
    return [(phase, chance.choices(times, k=samples) if phase == "find" else times)
            for phase, times in batches]


def batch_seconds(times: list[float], ranks: int, latency: float, overhead: float) -> float:
    free_at = [0.0] * ranks
    recorded_at = 0.0
    for seconds in times:
        ended_at = free_at[0] + seconds + (latency if ranks > 1 else 0)
        heapq.heapreplace(free_at, ended_at)
        recorded_at = max(recorded_at, ended_at) + overhead
    return recorded_at


def simulate_rounds(database: sqlite3.Connection, options: argparse.Namespace) -> None:
    batches, overhead = read_campaign(database)
    if not batches:
        sys.exit(f"{options.out} has no finished trial")
    recorded = sum(len(times) for _, times in batches)
    if options.samples:
        batches = enlarge(batches, options.samples)
    print(f"SIMULATED from {recorded:,} recorded trials: "
          f"{sum(len(times) for _, times in batches):,} trials in {len(batches)} batches, "
          f"{1000 * overhead:.1f} ms at rank 0 for each\n")
    print("ranks   seconds  speed-up  efficiency")
    seconds = [sum(batch_seconds(times, ranks, options.latency, overhead) for _, times in batches)
               for ranks in RANKS]
    for ranks, taken in zip(RANKS, seconds):
        speed_up = seconds[0] / taken
        print(f"{ranks:5,} {taken:9,.1f} {speed_up:9.1f} {speed_up / ranks:11.0%}")


def script(database: sqlite3.Connection, options: argparse.Namespace) -> str:
    """What bench/standin.c reads."""
    tests = database.execute(
        "SELECT id, tests.seconds, count(*), group_concat(branch, ' ') "
        "FROM tests JOIN coverage ON test = id GROUP BY id").fetchall()
    busy, = database.execute("SELECT total(cpu_seconds) / total(seconds) FROM trials").fetchone()
    lines = [f"{options.import_ms / 1000} {FAST_RATE} {len(tests)}"]
    for test, seconds, count, branches in tests:
        size = options.size or sum(
            file.stat().st_size for file in (options.out / f"tests/{test:06}").iterdir())
        lines.append(f"{seconds * busy / options.pace} {size} {count} {branches}")
    return "\n".join(lines)


def standin_command(database: sqlite3.Connection, options: argparse.Namespace,
                    out: Path) -> list[str]:
    """The recorded command, with options that override its own."""
    words = [word for word, in database.execute("SELECT word FROM arguments ORDER BY position")]
    end = words.index("--")
    real = math.gcd(options.ranks, REAL_RANKS)
    added = ["--mpi", "--json", "-j", options.ranks // real, "-t", options.seconds, "-o", out]
    if options.size:
        added += ["--file" if any("@@" in word for word in words[end:]) else "--stdin",
                  options.size]
    standin = options.build.resolve() / "tests/standin"
    return list(map(str, [*MPIRUN, "-n", real, standin, *words[:end], *added, *words[end:]]))


def simulate_exchange(database: sqlite3.Connection, options: argparse.Namespace) -> None:
    folder = setting(database, "working folder")
    with tempfile.TemporaryDirectory() as scratch:
        path = Path(scratch, "script")
        path.write_text(script(database, options))
        done = subprocess.run(["env", f"STANDIN_SCRIPT={path}",
                               *standin_command(database, options, Path(scratch, "out"))],
                              cwd=folder, capture_output=True, text=True, check=False)
        if done.returncode:
            sys.exit(f"the simulated campaign failed:\n{done.stderr}")
        by_rank = [map(float, file.read_text().split()) for file in Path(scratch).glob("script.*")]
    (writes_up, bytes_up, writes_down, bytes_down, finds, imports, complete, complete_ms, cpu,
     proxy_cpu, peak_kib) = map(sum, zip(*by_rank))
    report, ranks = json.loads(done.stdout), options.ranks
    importing = imports * options.import_ms / 1000 / ranks
    print(f"SIMULATED: {ranks} ranks for {report['seconds']:.1f} s\n\n"
          f"tests kept          {report['tests']:,} of {finds:,.0f} found\n"
          f"to rank 0           {writes_up:,.0f} messages, {bytes_up / 1e6:,.1f} MB\n"
          f"from rank 0         {writes_down:,.0f} messages, {bytes_down / 1e6:,.1f} MB\n"
          f"rank 0              {cpu:.1f} s of CPU, {peak_kib / 1024:.0f} MiB\n"
          f"its proxy           {proxy_cpu:.1f} s of CPU\n"
          f"a rank's imports    {imports / ranks:,.0f}, {importing / report['seconds']:.1%} "
          "of its time\n"
          f"have every test     {complete:.0f} ranks"
          + (f", after {complete_ms / complete / 1000:.1f} s on average" if complete else ""))


def parse_options() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__, allow_abbrev=False,
                                     formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("out", type=Path, help="the output folder of the recorded campaign")
    rounds = parser.add_argument_group("for learn and compare")
    rounds.add_argument("--samples", type=int, help="simulate rounds of this many samples")
    rounds.add_argument("--latency", type=float, default=0.02,
                        help="seconds that a rank waits between trials (default: %(default)s)")
    run = parser.add_argument_group("for run")
    run.add_argument("--ranks", type=int, default=256, help="(default: %(default)s)")
    run.add_argument("--seconds", type=float, default=30, help="(default: %(default)s)")
    run.add_argument("--pace", type=float, default=1,
                     help="a rank finds tests so many times faster than the recording did")
    run.add_argument("--size", type=int, help="of every test, in bytes (default: as recorded)")
    run.add_argument("--import-ms", type=float, default=1,
                     help="the time of a traced run, as of an import (default: %(default)s)")
    run.add_argument("--build", type=Path, default=Path(__file__).parent.parent / "build")
    return parser.parse_args()


def main() -> None:
    options = parse_options()
    address = (options.out / "campaign.db").resolve().as_uri() + "?mode=ro"
    try:
        with contextlib.closing(sqlite3.connect(address, uri=True)) as database:
            is_run = setting(database, "verb") == "run"
            (simulate_exchange if is_run else simulate_rounds)(database, options)
    except sqlite3.Error as error:
        sys.exit(f"cannot read the campaign in {options.out}: {error}")


if __name__ == "__main__":
    main()
