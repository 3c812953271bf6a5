"""Findings: each cause once, with its place and stack, confirmed, small, and easy to replay."""

import json
import os
import re
import shutil
import unittest

from campaigns import CampaignCase
from neighbours import Neighbours, processes_named
from support import PROGRAMS

UNRULY = PROGRAMS / "unruly/unruly.c"

PARSER = r"""#include <stdio.h>
#include <string.h>
static size_t measure(const char *text)
{
    return strlen(text);
}
int main(void)
{
    char line[64] = "";
    fread(line, 1, sizeof line - 1, stdin);
    if (strchr(line, '<') && strchr(line, '>'))
        return measure(NULL) > 1;
}
"""

SANITIZED = r"""#include <stdlib.h>
#include <unistd.h>
int main(void)
{
    static int table[10];
    struct { char habit; unsigned char index; int number; } in = {0};
    read(0, &in, sizeof in);
    char *block = malloc(8);
    if (in.habit == 'f')
        free(block);
    if (in.habit == 'i' && in.index < 11)
        return table[in.index];
    if (in.habit == 'o' && in.number > 0)
        return in.number + 2147483000 > 0;
    return *block == 'x';
}
"""

# It goes wrong in one run only: the first with an x.
FLUKE = r"""#include <stdio.h>
#include <stdlib.h>
int main(int argc, char **argv)
{
    if (getchar() == 'x' && fopen(argv[1], "wx"))
        abort();
}
"""

# Only the last habit is a fault.
ORDERLY = r"""#include <assert.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>
static volatile sig_atomic_t has_rung;
static void ring(int number) { has_rung = 1; }
int main(void)
{
    signal(SIGALRM, ring);
    switch (getchar()) {
    case 'g':
        if (fork() == 0)
            return pause();
        signal(SIGTERM, SIG_IGN);
        return kill(0, SIGTERM);
    case 'c':
        if (fork() == 0)
            return poll(NULL, 0, 20) || kill(getppid(), SIGALRM);
        sleep(1);
        assert(has_rung);
        break;
    case 't':
        ualarm(20000, 0);
        sleep(1);
        assert(has_rung);
        break;
    case 'n':
        assert(nice(1) != -1);
        break;
    case 'w':
        alarm(3600);
        sleep(600);
        abort();
    }
}
"""


def described(finding):
    return finding["kind"], int(finding["location"].rpartition(":")[2])


class Findings(CampaignCase):
    def search(self, *args, expect=1):
        return self.report("run", "--seed", 1, "-j", 1, *args, expect=expect)

    def details(self, finding):
        return json.loads((self.dir / finding["test"] / "finding.json").read_text())

    def test_an_unruly_program_yields_each_finding_once_and_changes_nothing(self):
        marks = {(mark[1], number): mark[2]
                 for number, line in enumerate(UNRULY.read_text().splitlines(), 1)
                 if (mark := re.search(r"/\* (crash|hang|memory): (.*) \*/", line))}
        program = self.compile(UNRULY, "-w")
        with Neighbours(self.dir / "outside") as outside:
            report = self.search("--stdin", 12, "-n", 60, "-s", "generational", "--timeout", "1s",
                                 "--memory", "24M", "--hang-branches", 200000, "--", program,
                                 *outside.arguments)
            self.assertEqual(outside.changes(), set())
        self.assertCountEqual(map(described, report["findings"]), marks)
        for finding in report["findings"]:
            self.assertIn(marks[described(finding)], finding["detail"])
        hoard = next(one["test"] for one in report["findings"] if one["function"] == "hoard")
        self.assertIn("SIGSEGV", self.pathsmith("replay", hoard, expect=1).stderr)
        letters = {content[:1].decode("latin-1") for name, content in
                   self.kept("pathsmith-out").items() if name.endswith("stdin")}
        self.assertEqual(set(re.findall(r"case '(.)'", UNRULY.read_text())) - letters, {"s"})
        self.assertGreater(report["truncations"], 0)  # A scribbled trace is thrown away.
        self.assertEqual(processes_named(outside.folder), [])
        self.assertFalse((self.dir / "litter").exists())

    def find_in_parser(self):
        self.write("seed", "some text <that is of> no account")
        [finding] = self.search("--stdin", 40, "-n", 1, "-i", "seed", "--",
                                self.compile(PARSER, "-O2", "-w"))["findings"]
        return finding

    def test_a_crash_in_libc_is_placed_in_the_program_and_minimised(self):
        finding = self.find_in_parser()
        self.assertEqual((described(finding), finding["function"]), (("crash", 5), "measure"))
        own = [(frame["function"], frame["location"]) for frame in self.details(finding)["stack"]
               if "program.c" in (frame["location"] or "")]
        self.assertEqual(own, [("measure", "program.c:5"), ("main", "program.c:12")])
        folder = self.dir / finding["test"]
        self.assertEqual((folder / "stdin").read_text(), "<>")
        self.assertEqual((folder / "original/stdin").read_text(), (self.dir / "seed").read_text())
        self.assertIn("main at program.c:12", self.pathsmith("show", folder).stdout)
        plain = self.compile(PARSER, "-w", cc="gcc")
        self.assertIn("SIGSEGV", self.pathsmith("replay", folder, "--", plain, expect=1).stderr)

    @unittest.skipUnless(shutil.which("gdb"), "gdb is not installed")
    def test_a_write_to_a_pointer_that_is_known_to_be_null_is_one_finding_on_its_line(self):
        program = self.compile("""int getchar(void); int main(void) {
            int *p = 0;
            if (getchar() == 'a')
                *p = 1;
        }""")
        finding, = self.report("run", "-n", 30, "--stdin", 4, "--", program)["findings"]
        self.assertEqual((finding["location"][-2:], finding["detail"]), (":4", "null pointer"))

    def test_a_finding_replays_under_gdb(self):
        done = self.pathsmith("replay", "--gdb", self.find_in_parser()["test"],
                              input="continue\nbacktrace\nkill\nquit\n")
        self.assertIn("SIGSEGV", done.stdout)
        self.assertRegex(done.stdout, r"main\S* \(\)\s+at \S*program.c:12")

    def test_sanitizers_attach_their_reports(self):
        program = self.compile(SANITIZED, "-w", "-fsanitize=address,undefined")
        findings = self.search("--stdin", 8, "-n", 40, "-s", "dfs", "--", program)["findings"]
        wanted = {12: "index 10 out of bounds", 14: "signed integer overflow",
                  15: "heap-use-after-free"}
        self.assertCountEqual(map(described, findings),
                              [("leak", 8), *(("crash", line) for line in wanted)])
        findings = [finding for finding in findings if finding["kind"] == "crash"]
        for finding in findings:
            line = described(finding)[1]
            report = (self.dir / finding["test"] / "sanitizer.txt").read_text()
            self.assertIn(wanted[line], finding["detail"])
            self.assertIn(wanted[line], report)
            self.assertIn(f"program.c:{line}", report)
        # It also replays from PATH, and behind a script as libtool makes it.
        (self.dir / ".libs").mkdir()
        program.rename(self.dir / ".libs/program")
        self.write("program", '#!/bin/sh\nexec .libs/program\n').chmod(0o755)
        self.write("test/stdin", "sound")
        path = f"{self.dir}/.libs:{os.environ['PATH']}"
        for name in ("./program", "program"):
            self.pathsmith("replay", "test", "--", name, env={**os.environ, "PATH": path})

    def test_an_index_outside_an_array_is_solved_for(self):
        source = """#include <unistd.h>
            int main(void) {
                static int table[1000];
                unsigned index = 0;
                read(0, &index, sizeof index);
                return table[index];
            }"""
        self.write("seed", bytes(4))
        [finding] = self.search("--stdin", 4, "-n", 10, "-s", "dfs", "-i", "seed", "--",
                                self.compile(source, "-w"))["findings"]
        self.assertEqual(described(finding), ("crash", 6))
        other = self.compile(source, "-w", "-fsanitize=address", cc="gcc")
        self.pathsmith("replay", finding["test"], "--", other, expect=1)

    def test_what_a_rerun_does_not_confirm_is_no_finding(self):
        (self.dir / "memory").mkdir()
        report = self.search("--stdin", 1, "-n", 5, "--fork", "--allow", "memory", "--",
                             self.compile(FLUKE), self.dir / "memory/seen", expect=0)
        self.assertTrue((self.dir / "memory/seen").exists())
        self.assertEqual(report["findings"], [])

    def test_a_program_may_signal_its_group_and_sleep_until_it_is_woken(self):
        findings = self.search("--stdin", 1, "-n", 8, "-s", "dfs", "--",
                               self.compile(ORDERLY, "-w"))["findings"]
        self.assertEqual(list(map(described, findings)), [("crash", 34)])
        self.assertLessEqual({b"g", b"c", b"t", b"n"}, set(self.kept("pathsmith-out").values()))

    def test_a_temporary_file_is_no_cause_for_a_crash(self):
        self.compile('''#include <stdio.h>
            int main(void) { FILE *f = tmpfile(); putc(getchar(), f); rewind(f); getc(f); }''')
        self.assertEqual(self.report("run", "--stdin", 1, "-n", 20, "--", "./program")["findings"],
                         [])

    def test_a_long_run_that_ends_is_no_hang(self):
        program = self.compile("""#include <stdio.h>
            int main(void) {
                int c = getchar();
                for (volatile int i = c == 'x' || c == 'y' ? 3000000 : 0; i > 0; i--) {}
                if (c == 'y')
                    *(volatile int *)0 = 1;
            }""")
        self.write("seeds/1", "x")
        self.write("seeds/2", "y")
        report = self.search("--stdin", 1, "-n", 2, "-i", "seeds", "--timeout", "1m",
                             "--hang-branches", 200000, "--", program)
        self.assertEqual(list(map(described, report["findings"])), [("crash", 6)])
        self.assertEqual(self.kept("pathsmith-out")["tests/000001/stdin"], b"x")

    def test_a_known_stall_is_not_waited_out_again(self):
        program = self.compile("""#include <fcntl.h>
            #include <stdio.h>
            #include <stdlib.h>
            #include <unistd.h>
            int main(int argc, char **argv) {
                if (getchar() == 'x') {
                    system("sleep 0.3");
                    write(open(argv[1], O_WRONLY | O_APPEND), "w", 1);
                    pause();
                }
            }""", "-w")
        log = self.write("log", "")
        for number in range(20):
            self.write(f"seeds/{number}", f"x{number}")
        report = self.search("--stdin", 3, "-n", 20, "-i", "seeds", "--timeout", "0.6s", "--allow",
                             log, "--", program, log)
        self.assertEqual(list(map(described, report["findings"])), [("hang", 9)])
        self.assertLess(len(log.read_text()), 10)  # The runs that were waited for.

    def test_causes_in_one_function_and_in_threads_stay_apart(self):
        program = self.compile("""#include <pthread.h>
            #include <signal.h>
            #include <stdio.h>
            static void *descend(void *depth) { return (char *)descend(&depth) + 1; }
            int main(void) {
                pthread_t thread;
                switch (getchar()) {
                case 'a': for (;;) {}
                case 'b': for (;;) {}
                case 'c': return pthread_create(&thread, 0, descend, 0) || pthread_join(thread, 0);
                case 'd': return raise(SIGKILL);
                case 'e': return raise(SIGTERM);
                }
            }""", "-w", "-pthread")
        findings = self.search("--stdin", 1, "-n", 7, "-s", "dfs", "--timeout", "0.2s", "--",
                               program)["findings"]
        self.assertCountEqual([(*described(finding), finding["signal"]) for finding in findings],
                              [("hang", 8, None), ("hang", 9, None), ("crash", 4, "SIGSEGV"),
                               ("crash", 7, "SIGKILL"), ("crash", 7, "SIGTERM")])

    def test_a_request_that_no_machine_could_meet_is_a_crash(self):
        program = self.compile("""#include <stdio.h>
            #include <stdlib.h>
            int main(void) {
                if (getchar() == 'x')
                    *(volatile char *)malloc(-1) = 1;
            }""", "-w")
        [finding] = self.search("--stdin", 1, "-n", 3, "--", program)["findings"]
        self.assertEqual(described(finding), ("crash", 5))
