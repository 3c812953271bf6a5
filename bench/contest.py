"""The tools that compete on one subject: the builds that each needs, and how it is run."""

import json
import os
import queue
import tempfile
import time
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path
from typing import Any, Callable, TypeVar

import afl
import common
import compilers
import libfuzzer
import llvm_cov
import subjects
from trial import VARIABLES, Crash, Outcome, Trial, saved_crashes

PEERS = ("afl", "cmplog", "libfuzzer", "libfuzzer-fork")
Runner = Callable[[Trial], Outcome]
Result = TypeVar("Result")


def on_free_cores(job: Callable[[str, int, int], Result], tools: list[str],
                  trials: int) -> dict[str, list[Result]]:
    """Calls job(tool, seed, core) for each trial: side by side, one on each core that is ours."""
    cores: "queue.Queue[int]" = queue.Queue()
    for core in os.sched_getaffinity(0):
        cores.put(core)

    def on_a_core(tool: str, seed: int) -> Result:
        core = cores.get()
        try:
            return job(tool, seed, core)
        finally:
            cores.put(core)

    with ThreadPoolExecutor(cores.qsize()) as pool:
        runs = [(tool, pool.submit(on_a_core, tool, seed))
                for seed in range(1, trials + 1) for tool in tools]
    return {tool: [run.result() for by, run in runs if by == tool] for tool in tools}


def crashes_of(report: dict[str, Any], input_name: str, start: float) -> list[Crash]:
    """Every input that a finding's folder holds."""
    return [replace(crash, location=finding["location"] if finding["kind"] == "crash" else "")
            for finding in report["findings"] if finding["kind"] != "hang"
            for crash in saved_crashes(Path(finding["test"]).rglob(input_name), start)]


@dataclass(frozen=True)
class Score:
    branches: int
    rate: float  # Executions for each CPU-second. Pathsmith's are those of its stage `havoc`.


@dataclass(frozen=True)
class Contest:
    name: str
    build_folder: Path
    has_asan: bool

    def is_harness(self) -> bool:
        return bool(subjects.SUBJECTS[self.name].harness)

    def default_tools(self) -> list[str]:
        return ["auto", "libfuzzer", "afl"] if self.is_harness() else ["auto", "afl", "cmplog"]

    def pathsmith(self) -> Path:
        return self.build_folder / "bin/pathsmith"

    def build(self, compiler: str, may_have_asan: bool = True) -> subjects.Build:
        variant = compilers.with_asan(compiler) if self.has_asan and may_have_asan else compiler
        return subjects.build(self.name, variant, self.build_folder)

    def neutral_build(self) -> subjects.Build:
        compiler = llvm_cov.HARNESS_VARIANT if self.is_harness() else llvm_cov.VARIANT
        return self.build(compiler, may_have_asan=False)

    def afl_compiler(self) -> str:
        """For a library, AFL++ makes itself a dictionary of what the code compares. LTO does not
        suit ASan: it comes after ASan's checks, and instruments those too."""
        if not self.is_harness():
            return "afl-clang-fast"
        return "afl-dictionary" if self.has_asan else "afl-clang-lto"

    def prepare(self, tool: str) -> Runner:
        """Builds what the tool needs."""
        if tool.startswith("libfuzzer"):
            return partial(libfuzzer.fuzz, build=self.build("libfuzzer"), forks=tool != "libfuzzer")
        if tool not in PEERS:
            return partial(self.search, tool, self.build("pathsmith-cc"))
        # The CmpLog build only reports operands, so ASan would slow it for nothing.
        has_cmplog = tool == "cmplog" or self.is_harness()
        cmplog = self.build("afl-cmplog", may_have_asan=False) if has_cmplog else None
        return partial(afl.fuzz, build=self.build(self.afl_compiler()), cmplog=cmplog)

    def search(self, tool: str, build: subjects.Build, trial: Trial) -> Outcome:
        without = ["--without", tool.removeprefix("no-")] if tool != "auto" else []
        start = time.time()
        report = json.loads(common.output(
            ["taskset", "-c", trial.core, self.pathsmith(), "run", "--json", "-j", 1,
             "--seed", trial.seed, "-t", f"{trial.seconds}s", "-o", trial.out, *without,
             *build.pathsmith_arguments()], build.workplace(), **VARIABLES))
        havoc = report["stages"].get("havoc", {})
        tests = trial.out.glob(f"tests/*/{build.subject.input_name()}")
        return Outcome([file.read_bytes() for file in tests],
                       havoc.get("executions", 0) + havoc.get("fast_executions", 0),
                       havoc.get("cpu_seconds", 0),
                       crashes_of(report, build.subject.input_name(), start))

    def score(self, runner: Runner, neutral: subjects.Build, core: int, seconds: int,
              seed: int) -> Score:
        with tempfile.TemporaryDirectory() as out:
            outcome = runner(Trial(Path(out), core, seconds, seed))
        return Score(llvm_cov.branches(neutral, self.pathsmith(), outcome.corpus),
                     outcome.executions / outcome.cpu_seconds if outcome.cpu_seconds else 0)
