"""What the benchmarks share: running commands, and counting the CPU time that they take."""

import argparse
import json
import os
import re
import resource
import subprocess
import sys
import tempfile
from pathlib import Path
from typing import Any, Mapping, Optional, Sequence, Union

ROOT = Path(__file__).resolve().parents[1]
Word = Union[str, int, Path]


def parser(description: Optional[str]) -> argparse.ArgumentParser:
    result = argparse.ArgumentParser(description=description, allow_abbrev=False)
    result.add_argument("--build", type=lambda path: Path(path).resolve(), default=ROOT / "build",
                        help="Pathsmith's build folder; subjects are built below it")
    return result


def children_cpu() -> float:
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime


def call(command: Sequence[Word], folder: Path, variables: Optional[Mapping[str, str]] = None,
         check: bool = True) -> float:
    """Runs a command with its output added to a log in `folder`. Returns its CPU time."""
    log = folder / "bench.log"
    before = children_cpu()
    with open(log, "a") as file:
        done = subprocess.run([str(word) for word in command], cwd=folder, stdout=file,
                              stderr=subprocess.STDOUT, stdin=subprocess.DEVNULL,
                              env={**os.environ, "LC_ALL": "C", **(variables or {})})
    if check and done.returncode != 0:
        sys.exit(f"{command[0]} failed; see {log}")
    return children_cpu() - before


def output(command: Sequence[Word], folder: Path, **variables: str) -> str:
    """Runs a command in the C locale, and returns what it prints."""
    done = subprocess.run([str(word) for word in command], cwd=folder, errors="replace",
                          capture_output=True, env={**os.environ, "LC_ALL": "C", **variables})
    if done.returncode != 0 and not (done.returncode == 1 and done.stdout):  # 1 is for findings.
        sys.exit(done.stderr.strip())
    return done.stdout


def pathsmith(build: Path, verb: str, arguments: Sequence[Word], folder: Path) -> dict[str, Any]:
    """Runs a campaign, and returns its report. The output folder is not kept."""
    with tempfile.TemporaryDirectory() as scratch:
        report: dict[str, Any] = json.loads(output(
            [build / "bin/pathsmith", verb, "--json", "-o", f"{scratch}/out", *arguments], folder))
    return report


def shell_seconds(text: str) -> float:
    """The sum of the times in what the shell's `times` has printed."""
    return sum(60 * int(minutes) + float(seconds)
               for minutes, seconds in re.findall(r"(\d+)m([\d.]+)s", text))


def cost_split(report: dict[str, Any]) -> dict[str, float]:
    """Milliseconds of CPU for an execution: in all, and by where they went."""
    total, program, solving = (1000 * report[field] / report["executions"] for field in
                               ("cpu_seconds", "program_cpu_seconds", "solver_cpu_seconds"))
    return {"all": total, "program": program, "solving": solving,
            "choosing and the rest": total - program - solving}
