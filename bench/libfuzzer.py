"""Runs libFuzzer on a harness."""

import re
import shutil
import time

import common
import sandbox
import subjects
from trial import VARIABLES, Outcome, Trial, saved_crashes

# A crash, a hang or a lack of memory ends libFuzzer, so it is started again on its corpus. -fork
# would also do that, but it spends time on merging even when nothing goes wrong.
RESTARTS = 'for ((seed = $1; ; seed++)); do "${@:3}" -seed=$seed; done 2> "$2"'
# In single runs of 6 s on libxml2, libexif and tiff, favouring quick inputs gained 4 to 6% of
# branches. -use_value_profile=1 lost 12 to 16%, and -len_control=0 made no clear difference.
OPTIONS = ["-entropic_scale_per_exec_time=1", "-timeout=1", "-verbosity=0", "-reload=0",
           "-print_final_stats=1"]
# Where crashes are many, -fork is the way: a job that crashes has read only a part of the corpus.
FORKING = ["-fork=1", "-ignore_crashes=1", "-ignore_timeouts=1", "-ignore_ooms=1"]


def fuzz(trial: Trial, build: subjects.Build, forks: bool) -> Outcome:
    corpus, log = trial.out / "corpus", trial.out / "log"
    shutil.copytree(build.workplace() / "seeds", corpus)
    command: list[common.Word] = [
        "timeout", trial.seconds, "bash", "-c", RESTARTS, "bash", trial.seed << 16, log,
        *build.command(), *OPTIONS, *(FORKING if forks else []),
        f"-max_len={build.subject.max_bytes()}", f"-artifact_prefix={trial.out}/", corpus]
    start = time.time()
    cpu_seconds = sandbox.run(command, build.workplace(), trial.out, trial.core,
                              VARIABLES | {"TMPDIR": str(trial.out)})
    counts = re.findall(rb"stat::number_of_executed_units: *(\d+)", log.read_bytes())
    return Outcome([file.read_bytes() for file in corpus.iterdir()], sum(map(int, counts)),
                   cpu_seconds, saved_crashes(trial.out.glob("crash-*"), start))
