"""A restored process is as good as a new one. The programs of `targets` are compared too."""

import os
import signal
import subprocess
import time
from pathlib import Path

from campaigns import CampaignCase
from support import BIN, PROGRAMS

NEED_FORKS = "dko"  # A pending signal, a limit and a timer.


def children(pid):
    return [int(word) for word in Path(f"/proc/{pid}/task/{pid}/children").read_text().split()]


def filters(pid):
    return int(Path(f"/proc/{pid}/status").read_text().partition("Seccomp_filters:")[2].split()[0])


class Snapshots(CampaignCase):
    def test_all_that_a_run_changes_is_put_back(self):
        self.write("residue.marker", "")
        program = self.compile(PROGRAMS / "unruly/residue.c", "-w", "-lm")
        log = self.write("log", "")
        for habit in "abcdefghijklmno":
            with self.subTest(habit=habit):
                for number in range(4):
                    self.write(f"seeds/{number}", habit + str(number))
                counts = self.assert_modes_agree(
                    program, ["--stdin", 2, "-i", "seeds", "--allow", log], [log], executions=1)
                self.assertEqual(log.read_text(), "")
                self.assertEqual(counts["restored"], 0 if habit in NEED_FORKS else 4)

    def test_the_comparison_notices_a_difference(self):
        program = self.compile("""#include <stdio.h>
            #include <unistd.h>
            #include <sys/syscall.h>
            int main(void) { return getchar() == (syscall(SYS_gettid) & 127); }""")
        done = self.call(BIN.parent / "tests/twins", "run", "--stdin", 1, "--", program, expect=1)
        self.assertIn("the traces differ", done.stderr)

    def idle_child(self, worker):
        """Stops a worker, and gives its persistent child once that waits for it, or None."""
        os.kill(worker, signal.SIGSTOP)
        time.sleep(0.05)
        for server in (pid for supervisor in children(worker) for pid in children(supervisor)):
            for child in children(server):
                if filters(child) > filters(server):
                    return child
        return None

    def test_a_persistent_child_that_dies_between_runs_changes_nothing(self):
        command = ["--stdin", 10, "-n", 6000, "--seed", 3, "-j", 1, "--", self.machine()]
        self.report("run", "-o", "whole", *command)
        killed = 0
        with subprocess.Popen([BIN / "pathsmith", "run", "-o", "hurt", *map(str, command)],
                              cwd=self.dir, stdout=subprocess.DEVNULL) as process:
            while not (self.dir / "hurt/tests/000001").exists() and process.poll() is None:
                time.sleep(0.002)
            worker = children(process.pid)[0]
            while killed < 2:
                try:
                    if child := self.idle_child(worker):
                        os.kill(child, signal.SIGKILL)
                        killed += 1
                finally:
                    os.kill(worker, signal.SIGCONT)
                time.sleep(0.005)
        self.assertEqual(self.kept("hurt"), self.kept("whole"))
        figures = "SELECT divergences, restarts, covered FROM trials"
        self.assertEqual(self.query("hurt", figures), self.query("whole", figures))
