"""Runs AFL++ on a subject. A harness has its driver: persistent, with inputs in shared memory."""

import re
import time
from typing import Optional

import common
import compilers
import sandbox
import subjects
from trial import VARIABLES, Outcome, Trial, saved_crashes

SETTINGS = {"AFL_NO_UI": "1", "AFL_SKIP_CPUFREQ": "1", "AFL_NO_AFFINITY": "1",
            "AFL_I_DONT_CARE_ABOUT_MISSING_CRASHES": "1", "AFL_TMPDIR": "/dev/shm"}
# AFL++'s notes on short campaigns suggest both. In single runs of 6 s on libxml2, libexif and tiff,
# leaving inputs untrimmed gained 0 to 3% of branches, and `-l 2AT` nothing more. They also suggest
# AFL_CMPLOG_ONLY_NEW, but that would keep CmpLog from the only seed.
HARNESS_SETTINGS = {"AFL_FAST_CAL": "1", "AFL_DISABLE_TRIM": "1"}
HARNESS_OPTIONS = ["-l", "2"]


def fuzz(trial: Trial, build: subjects.Build, cmplog: Optional[subjects.Build] = None) -> Outcome:
    is_harness = bool(build.subject.harness)
    dictionary = build.tree / compilers.DICTIONARY
    command: list[common.Word] = [
        "afl-fuzz", "-i", "seeds", "-o", trial.out, "-s", trial.seed, "-V", trial.seconds,
        "-m", "none" if build.variant.has_asan() else 1024, "-G", build.subject.max_bytes(),
        *(["-c", cmplog.command()[0]] if cmplog else []), *(HARNESS_OPTIONS if is_harness else []),
        *(["-x", str(dictionary)] if dictionary.exists() else []), "--", *build.command()]
    variables = VARIABLES | SETTINGS | (HARNESS_SETTINGS if is_harness else {})
    start = time.time()
    cpu_seconds = sandbox.run(command, build.workplace(), trial.out, trial.core, variables)
    statistics = (trial.out / "default/fuzzer_stats").read_text()
    return Outcome([file.read_bytes() for file in trial.out.glob("default/queue/id:*")],
                   int(re.findall(r"execs_done\s*: (\d+)", statistics)[0]), cpu_seconds,
                   saved_crashes(trial.out.glob("default/crashes/id:*"), start))
