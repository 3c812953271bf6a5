"""Campaigns that are interrupted, killed or starved, and then go on."""

import json
import os
import random
import resource
import signal
import time
from pathlib import Path

from campaigns import MACHINE, CampaignCase
from support import BIN

# Forking keeps the campaign slow enough to be caught in the middle.
LEARN = ["--stdin", 10, "-n", 70, "--samples", 12, "--top", 3, "--checks", 2, "--rounds", 2,
         "--seed", 9, "-j", 2, "--fork"]
ENDLESS = ["--stdin", 10, "-n", 100, "-t", "1h", "-j", 2]


class Resume(CampaignCase):
    def start(self, *args):
        return self.start_command([BIN / "pathsmith", *args], {**os.environ, "TMPDIR": self.dir})

    def workers(self, process):
        children = Path(f"/proc/{process.pid}/task/{process.pid}/children").read_text()
        return [int(pid) for pid in children.split()]

    def kill_and_resume(self, kills, *options):
        command = [*LEARN, *options, "--resume", "--", self.machine()]
        whole = self.report("learn", "-o", "whole", *command)
        chance = random.Random(1)
        for trials in sorted(chance.choices(range(-4, whole["trials"] * 2 // 3), k=kills)):
            process = self.start("learn", "-o", "killed", *command)
            if trials >= 0:  # The others fall while the campaign is being made.
                self.await_trials(process, "killed", trials)
            time.sleep(chance.uniform(0, 0.02))
            process.kill()
            self.assertEqual(process.wait(), -signal.SIGKILL)
        finished = self.query("killed", "SELECT id, seconds FROM trials WHERE finished")
        resumed = self.report("learn", "-o", "killed", *command)
        self.assertEqual(self.weights("killed"), self.weights("whole"))
        self.assertEqual(self.kept("killed"), self.kept("whole"))
        self.assertEqual(self.figures(resumed), self.figures(whole))
        self.assertLessEqual(set(finished),
                             set(self.query("killed", "SELECT id, seconds FROM trials")))

    def test_learning_killed_at_twenty_random_moments_ends_the_same(self):
        self.kill_and_resume(20, "--rounds", 6)

    def test_so_does_the_algorithm_of_the_paper(self):
        self.kill_and_resume(5, "--algorithm", "paper")

    def test_a_dead_worker_changes_nothing(self):
        program = self.machine()
        whole = self.report("learn", *LEARN, "-o", "whole", "--", program)
        process = self.start("learn", *LEARN, "-o", "hurt", "--json", "--", program)
        self.await_trials(process, "hurt", 1)
        os.kill(self.workers(process)[0], signal.SIGKILL)
        output = process.stdout.read()
        self.assertEqual(self.figures(json.loads(output[output.index("{"):])), self.figures(whole))
        self.assertEqual(self.kept("hurt"), self.kept("whole"))

    def test_ctrl_c_gives_a_summary_and_frees_the_folder(self):
        command = ["learn", *ENDLESS, "-o", "out", "--resume", "--", self.machine()]
        process = self.start(*command)
        self.await_trials(process, "out", 6)
        self.assert_refused(*command, naming=["another campaign"])
        workers = self.workers(process)
        os.killpg(process.pid, signal.SIGINT)
        self.assertIn("Interrupted", process.stdout.read())
        self.assertIn(process.wait(), (0, 1))
        self.assertEqual(len(self.weights("out")), 40)
        self.assertFalse(any(Path(f"/proc/{pid}").exists() for pid in workers))

    def test_ctrl_c_in_a_hang_keeps_what_came_before(self):
        program = self.compile("#include <stdio.h>\n#include <unistd.h>\n"
                               "int main(void) { if (getchar() == 'x') for (;;) pause(); }")
        self.write("seed", "a")
        process = self.start("run", "--stdin", 1, "-i", "seed", "--timeout", "1h", "-o", "out",
                             "--", program)
        while process.poll() is None and not (self.dir / "out/tests/000001").exists():
            time.sleep(0.005)
        process.send_signal(signal.SIGINT)
        self.assertIn("Tests       1 in out", process.stdout.read())

    def test_more_rounds_keep_the_rounds_that_have_been_played(self):
        command = ["--stdin", 10, "-n", 200, "--samples", 4, "--checks", 2, "--seed", 9,
                   "--resume", "-o", "out", "--", self.machine()]
        first = self.report("learn", "--rounds", 3, *command)
        more = self.report("learn", "--rounds", 7, *command)
        self.assertEqual(more["history"][:3], first["history"])
        self.assertEqual(more["rounds"], 7)

    def test_a_worker_that_outstays_the_time_limit_leaves_its_figures(self):
        program = self.compile("""
            #include <stdio.h>
            #include <unistd.h>
            int main(void) {
                char text[8] = "";
                if (access("%s", F_OK) == 0) pause();
                return fread(text, 1, 7, stdin) && strverscmp(text, "1.2") > 0;
            }""" % (self.dir / "flag"), "-w")
        process = self.start("run", "-j", 1, "--stdin", 7, "--timeout", "1h", "-t", "1h", "-o",
                             "out", "--", program)
        while not (self.dir / "out/tests/000001").exists() or \
                not self.report("show", "out")["losses"]:
            time.sleep(0.1)
        self.write("flag", "")
        time.sleep(0.1)
        process.send_signal(signal.SIGINT)
        process.stdout.read()
        report = self.report("show", "out")
        self.assertGreater(min(report["program_cpu_seconds"], report["peak_worker_bytes"]), 0)
        self.assertEqual(len(report["losses"]), 1)

    def test_a_worker_that_never_reports_is_measured(self):
        program = self.compile("""
            #include <stdio.h>
            #include <unistd.h>
            int main(int argc, char **argv) {
                if (getchar() == 'x' && fopen(argv[1], "w")) pause();
            }""", "-w")
        self.write("flags/seed", "a")
        process = self.start("run", "-j", 1, "--stdin", 1, "-s", "dfs", "-i", "flags/seed",
                             "--allow", "flags", "--timeout", "1h", "-t", "1h", "-o", "out", "--",
                             program, self.dir / "flags/waiting")
        while process.poll() is None and not (self.dir / "flags/waiting").exists():
            time.sleep(0.005)
        process.send_signal(signal.SIGINT)
        process.stdout.read()
        report = self.report("show", "out")
        self.assertGreater(min(report["program_cpu_seconds"], report["peak_worker_bytes"]), 0)

    def test_a_full_disk_loses_nothing(self):
        program = self.machine()
        self.report("learn", *LEARN, "-o", "whole", "--", program)
        process = self.start("learn", *LEARN, "-o", "full", "--", program)
        self.await_trials(process, "full", 1)
        resource.prlimit(process.pid, resource.RLIMIT_FSIZE, (1, 1))
        self.assertRegex(process.stdout.read(), "cannot .* --resume")
        self.assertEqual(process.wait(), 2)
        self.report("learn", *LEARN, "-o", "full", "--resume", "--", program)
        self.assertEqual(self.weights("full"), self.weights("whole"))
        self.assertEqual(self.kept("full"), self.kept("whole"))

    def test_a_comparison_grows_and_keeps_its_seed(self):
        command = ["--stdin", 10, "-n", 50, "-s", "dfs,learned", "--resume", "--", self.machine()]
        first = self.report("compare", "--trials", 2, *command)
        more = self.report("compare", "--trials", 3, *command)
        self.assertEqual((more["seed"], more["executions"]), (first["seed"], 300))
        self.assertEqual(more["strategies"]["dfs"]["coverage"][:2],
                         first["strategies"]["dfs"]["coverage"])

    def test_refuses_what_would_not_be_the_same_campaign(self):
        program = self.machine()
        resume = ["-n", 5, "-o", "out", "--resume", "--", program]
        self.report("run", "--stdin", 4, *resume)
        self.assert_refused("run", "--stdin", 5, *resume, naming=["stdin:4", "stdin:5"])
        self.assert_refused("learn", "--stdin", 4, *resume, naming=['"run"'])
        self.compile(MACHINE.replace("== 7", "== 8"), name="machine")
        self.assert_refused("run", "--stdin", 4, *resume, naming=["rebuilt", "-i out"])
        self.query("out", "PRAGMA user_version = 2")
        self.assert_refused("run", "--stdin", 4, *resume, naming=["format 2"])
        self.assert_refused("show", "out", naming=["format 2"])
