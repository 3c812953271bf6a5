"""A campaign that tested little does better, or says so."""

import os
import sqlite3
from contextlib import closing

from campaigns import CampaignCase

HARNESS = "#include <stdlib.h>\n#include <pathsmith.h>\nint main(void) {\n%s\n}\n"

RANGES = HARNESS % """int level[24];
    PATHSMITH_SYMBOLIC(level);
    for (int i = 0; i < 24; i++)
        pathsmith_assume(level[i] > 500 && level[i] < 600);
    if (level[23] == 555) abort();"""

COMMANDS = HARNESS % """int sum = 0;
    for (int i = 0; i < 40; i++) {
        unsigned char kind, size;
        PATHSMITH_SYMBOLIC(kind);
        PATHSMITH_SYMBOLIC(size);
        pathsmith_assume(kind == 1 || kind == 2);
        pathsmith_assume(size && size <= 4);
        sum += kind == 2 ? size : 0;
    }
    if (sum > 20) abort();"""

NUMBER = """#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>
int main(void) {
    unsigned x = 0;
    if (read(0, &x, 4) != 4) return 0;
    %s
}
"""


class Assumptions(CampaignCase):
    def test_a_row_of_them_is_solved(self):
        for name, source in ("ranges", RANGES), ("commands", COMMANDS):
            self.compile(source, name=name)
            plain = self.compile(source, cc="gcc")
            for strategy in "auto", "learned":
                with self.subTest(name, strategy=strategy):
                    [finding] = self.report("run", "--seed", 1, "-s", strategy, "-n", 1000, "-o",
                                            name + strategy, "--", "./" + name)["findings"]
                    self.call(plain, expect=-6,
                              env={"PATHSMITH_VARIABLES": finding["test"] + "/variables"})

    def test_one_that_nothing_meets_is_an_error(self):
        self.compile(HARNESS % "signed char n; PATHSMITH_SYMBOLIC(n);\npathsmith_assume(n > 200);",
                     "-w")
        done = self.pathsmith("run", "--", "./program", expect=2)
        self.assertRegex(done.stderr, "no input meets .*program.c:5")

    def test_one_that_is_out_of_reach_does_not_starve_the_search(self):
        self.compile(HARNESS % """unsigned char b[32];
            PATHSMITH_SYMBOLIC(b);
            int sum = 0;
            for (int i = 1; b[0] != 'k' && i < 32; i++)
                if (b[i] < 128 && b[i] < 64)
                    sum++;
            pathsmith_assume(b[0] == 'k' || sum == 99);
            if (b[1] == 'e' && b[2] == 'y')
                abort();""")
        for strategy in ("auto", "learned"):
            report = self.report("run", "-s", strategy, "--seed", 1, "-n", 4000, "-o", strategy,
                                 "--", "./program")
            self.assertEqual([finding["signal"] for finding in report["findings"]], ["SIGABRT"])
            self.assertLess(report["stages"]["assumptions"]["executions"], 1000)

    def test_the_summary_says_where_most_runs_are_rejected(self):
        self.compile("#include <math.h>\n" + HARNESS % """unsigned n; PATHSMITH_SYMBOLIC(n);
            pathsmith_assume((long)lgamma(n + 2.0) % 8 == 0);""", "-lm")
        done = self.pathsmith("run", "-s", "dfs", "-n", 300, "--", "./program")
        self.assertRegex(done.stdout, r"% of the executions broke an assumption.*\n.*program.c:6")


class Budgets(CampaignCase):
    def test_every_initial_input_runs_and_the_search_follows(self):
        self.compile(NUMBER % "if (x * x == 299 * 299 && x < 300) abort();\n"
                     "if (x == 0xfeedf00d) abort();")
        for number in range(300):
            self.write(f"seeds/{number:03}", number.to_bytes(4, "little"))
        report = self.report("run", "-s", "dfs", "-n", 100, "--stdin", 4, "-i", "seeds", "--",
                             "./program")
        self.assertEqual((report["executions"], len(report["findings"])), (350, 2))

    def test_initial_inputs_that_outlast_the_time_are_said_to(self):
        self.compile(NUMBER % "usleep(1); for (volatile int i = 0; i < 1000000; i++) {}")
        for number in range(5000):
            self.write(f"seeds/{number:04}", number.to_bytes(4, "little"))
        done = self.pathsmith("run", "-t", "3s", "--stdin", 4, "-i", "seeds", "--", "./program")
        self.assertRegex(done.stdout, r"budget went to the initial inputs \(executions: \d")

    def test_a_loop_without_a_branch_costs_no_time(self):
        self.compile(NUMBER % "if (x / 1000 != 4) for (;;) {}\nif (x == 4242) abort();")
        report = self.report("run", "--timeout", "1h", "-n", 20, "--stdin", 4, "--", "./program")
        self.assertCountEqual([(finding["kind"], finding["location"].split(":")[1])
                               for finding in report["findings"]], [("hang", "7"), ("crash", "8")])

    def test_one_that_an_alarm_ends_is_no_hang(self):
        self.compile("#include <signal.h>\n" + NUMBER % "signal(SIGALRM, _exit); ualarm(900, 0);"
                     "for (;;) {}")
        report = self.report("run", "-n", 5, "--stdin", 4, "--", "./program")
        self.assertEqual(report["findings"], [])

    def test_the_summary_says_when_the_solver_took_most_of_the_time(self):
        self.compile(NUMBER % "")
        self.pathsmith("run", "-n", 5, "--stdin", 4, "-o", "out", "--", "./program")
        for seconds, is_said in ((79, False), (81, True)):
            with closing(sqlite3.connect(self.dir / "out/campaign.db")) as database, database:
                database.execute("UPDATE invocations SET cpu_seconds = 100")
                database.execute("UPDATE trials SET solver_cpu_seconds = ?", [seconds])
            said = self.pathsmith("show", "out").stdout
            self.assertEqual(f"The solver took {seconds}% of the CPU time" in said, is_said)

    def test_no_execution_is_an_error(self):
        self.compile(NUMBER % "pause();")
        done = self.pathsmith("run", "-t", "100ms", "--timeout", "1s", "--stdin", 4, "--",
                              "./program", expect=2)
        self.assertIn("nothing was tested", done.stderr)


class Environment(CampaignCase):
    def test_withheld_variables_are_named(self):
        self.compile(NUMBER % """char name[] = "KEY_A";
            for (; name[4] < 'D'; name[4]++) x += !getenv(name);""")
        done = self.pathsmith("run", "--stdin", 4, "--pass-env", "KEY_A", "--", "./program",
                              env={**os.environ, "KEY_A": "1", "KEY_C": "secret"})
        self.assertRegex(done.stdout, "--pass-env NAME gives one:\n  KEY_C\n")
