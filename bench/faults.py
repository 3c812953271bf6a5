"""Tells faults apart by kind and function, on clang's own build with AddressSanitizer.

That cannot see an index that stays inside its struct, so the build also asserts each index.
"""

import json
import re
import subprocess
import tempfile
from dataclasses import dataclass
from pathlib import Path
from typing import Optional, Sequence

import common
import sandbox
import subjects

VARIANT = "clang-judge"
VARIABLES = {"ASAN_OPTIONS": "symbolize=0:detect_leaks=0:allocator_may_return_null=1:"
                             "handle_abort=1:malloc_context_size=0"}
REPLAYS = 'for input in *; do timeout 5 "$1" -rss_limit_mb=0 "$input" 2> "$input.log"; done; true'
KIND = re.compile(r"ERROR: AddressSanitizer: (?:attempting )?([\w-]+)")
BAD_INDEX = re.compile(r"([^/\s]+:\d+):\d+: runtime error: index")
DEPTH = 12  # Of the frames that are looked at.


@dataclass(frozen=True, order=True)
class Fault:
    function: str
    kind: str


@dataclass(frozen=True)
class Verdict:
    fault: Optional[Fault]
    bad_indices: list[str]  # Where an assertion failed, as NAME:LINE.


def functions_at(build: subjects.Build, offsets: set[str]) -> dict[str, list[str]]:
    """For each offset in the program, the subject's functions there, innermost first."""
    answer = subprocess.run(["llvm-symbolizer", "--output-style=JSON", "-e", build.command()[0]],
                            input="\n".join(offsets), capture_output=True, text=True, check=True)
    return {place["Address"]: [frame["FunctionName"] for frame in place["Symbol"]
                               if frame["FileName"].startswith(str(build.tree))]
            for place in map(json.loads, answer.stdout.splitlines())}


def name(kind: str, functions: Sequence[str]) -> Fault:
    """A runaway recursion may end in any of its functions, or in one that they call."""
    if kind == "stack-overflow":
        functions = sorted(each for each in functions if functions.count(each) > 1)
    return Fault(functions[0] if functions else "?", kind)


def judge(build: subjects.Build, inputs: Sequence[bytes]) -> list[Verdict]:
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch)
        for number, content in enumerate(inputs):
            (folder / str(number)).write_bytes(content)
        common.output(sandbox.confined(["sh", "-c", REPLAYS, "sh", build.command()[0]], folder),
                      folder, **VARIABLES)
        logs = [(folder / f"{number}.log").read_text("latin-1") for number in range(len(inputs))]
    frame = re.compile(re.escape(build.command()[0]) + r"\+(0x[0-9a-f]+)")
    reports = [(KIND.search(log), frame.findall(log)[:DEPTH]) for log in logs]
    functions = functions_at(build, {offset for _, stack in reports for offset in stack})
    return [Verdict(name(kind[1], [each for offset in stack for each in functions[offset]])
                    if kind else None, BAD_INDEX.findall(log))
            for (kind, stack), log in zip(reports, logs)]
