"""One tool's run on one subject: the terms, which are the same for all tools, and the outcome."""

from dataclasses import dataclass
from pathlib import Path
from typing import Iterable, Sequence

# The stack of each allocation serves only a report, and a quarantine of the default 256 MB keeps
# every allocation out of the cache. AFL++ insists on the first two options.
VARIABLES = {"ASAN_OPTIONS": "abort_on_error=1:symbolize=0:detect_leaks=0:malloc_context_size=0:"
                             "quarantine_size_mb=10:allocator_may_return_null=1"}


@dataclass(frozen=True)
class Trial:
    out: Path  # An empty folder.
    core: int
    seconds: int
    seed: int


@dataclass(frozen=True, order=True)
class Crash:
    seconds: float  # From the start of the trial.
    input: bytes
    location: str = ""  # FILE:LINE, if Pathsmith says that it crashes there.


def saved_crashes(files: Iterable[Path], start: float) -> list[Crash]:
    return [Crash(file.stat().st_mtime - start, file.read_bytes()) for file in files]


@dataclass(frozen=True)
class Outcome:
    corpus: list[bytes]
    executions: int
    cpu_seconds: float  # What those executions took.
    crashes: Sequence[Crash] = ()
