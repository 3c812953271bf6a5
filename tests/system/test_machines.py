"""Containers, old kernels, and file systems without locks."""

import json
import os
import unittest

import campaigns
from support import BIN, PROGRAMS


class Machines(campaigns.CampaignCase):
    def setUp(self):
        super().setUp()
        self.container = self.compile(PROGRAMS / "unruly/container.c", "-lseccomp", cc="gcc",
                                      name="container")

    def inside(self, restriction, *arguments, expect=(0, 1)):
        return self.call(self.container, restriction, BIN / "pathsmith", *arguments, expect=expect)

    @unittest.skipUnless(os.geteuid() == 0, "only root reads another user's files")
    def test_in_docker_root_reads_a_private_checkout_and_changes_nothing(self):
        program = self.compile("""#include <stdio.h>
            int main(void) {
                FILE *file = fopen("private", "r");
                fopen("private", "w");
                for (int i = 0; i < 3; i++)
                    if (fwrite(calloc(30, 1 << 20), 30, 1 << 20, tmpfile()) != 1 << 20)
                        return 1;
                return file && getc(file) == getchar() ? *(volatile int *)0 : 0;
            }""", "-w", "-includestdlib.h")
        for path in self.write("private", "k"), program, self.dir:
            os.chown(path, 65534, 65534)
            path.chmod(0o700)
        self.inside("docker", "run", "-s", "dfs", "--seed", 1, "-n", 3, "-j", 1, "--stdin", 1,
                    "--", program,
                    expect=1)
        self.assertEqual((self.dir / "private").read_text(), "k")

    def test_in_docker_a_seed_repeats_and_doctor_tells_what_may_not(self):
        program = self.compile("""#include <stdio.h>
            #include <string.h>
            static int a(int x) { return x > 9 ? x : 1; }
            static int b(int x) { return x % 7 ? x : 2; }
            static int c(int x) { return x < 99 ? 3 : x; }
            int main(void) {
                static int (*const steps[])(int) = {a, b, c, a};
                char room[300] = "";
                for (int x = 0, y; (y = getchar()) != EOF;)
                    x = steps[y & 3](x + y + (int)strlen(memset(room + y, 'x', 3)));
            }""")
        outputs = [f"out{i}" for i in range(3)]
        for out in outputs:
            self.inside("docker", "run", "--seed", 1, "-j", 1, "-n", 300, "--stdin", 12, "-o", out,
                        "--", program)
        self.assertEqual(len({str(self.query(out, "SELECT * FROM queries")) for out in outputs}), 1)
        self.assertRegex(self.inside("docker", "doctor").stdout, "addresses +warning")

    def test_an_old_kernel_is_refused(self):
        done = self.inside("old-kernel", "run", "--", self.machine(), expect=2)
        self.assertIn("Linux 5.11", done.stderr)

    def test_a_campaign_needs_no_locks(self):
        command = ["run", "--seed", 1, "--stdin", 8, "-n", 30, "--resume", "--", self.machine()]
        self.inside("no-locks", *command)
        self.inside("no-locks", *command)
        self.inside("no-locks", "report", "pathsmith-out", expect=0)
        shown = json.loads(self.inside("no-locks", "show", "--json", "pathsmith-out").stdout)
        self.assertEqual(shown["tests"], self.report("show", "pathsmith-out")["tests"])
        self.assertGreater(shown["tests"], 1)

    def test_a_shared_library_is_shown(self):
        source = "int sign(int x) { return x > 0 ? 1 : x < 0 ? -1 : 0; }"
        self.assertEqual(self.report("show", self.compile(source, "-shared", "-fPIC"))["functions"],
                         [{"name": "sign", "branches": 4}])
        self.assert_refused("show", self.compile(source, "-shared", cc="gcc"),
                            naming=["is not instrumented"])
