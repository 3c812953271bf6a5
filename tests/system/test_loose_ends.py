"""Inputs that went wrong are never lost: not to a deadline, a resume, or the next campaign."""

import contextlib
import json
import os
import signal
import sqlite3
import time

from campaigns import CampaignCase
from support import BIN

# While the file `stall` is there, it waits for ever: on a crashing input that it has seen before if
# that file says "again", and on one that has been cut in two if it says "half".
STALLER = r"""#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>
int main(int argc, char **argv)
{
    char text[9] = "";
    const size_t size = fread(text, 1, 8, stdin);
    if (chdir(argv[1]) != 0 || text[0] != 'x')
        return 0;
    FILE *stall = fopen("stall", "r");
    const int when = stall ? getc(stall) : 0;
    if (when == 'a' ? !fopen("seen", "wx") : when == 'h' && size == 4)
        if (fopen("waiting", "w"))
            pause();
    abort();
}
"""

BUGS = r"""#include <stdio.h>
#include <stdlib.h>
#include <string.h>
static int get(const int *p) { return *p; }
int main(void)
{
    char text[9] = "";
    fread(text, 1, 8, stdin);
    if (strcmp(text, "mended") == 0)
        abort();
    if (strcmp(text, "left") == 0)
        return get(NULL);
    if (strcmp(text, "right") == 0)
        return get(NULL);
}
"""


class LooseEnds(CampaignCase):
    def sarif(self, out="out"):
        log = json.loads(self.pathsmith("export", "--format", "sarif", out, "-").stdout)
        return log["runs"][0]["results"]

    def interrupt_stalled(self, when, seed, executions):
        """Gives the command, its summary and its status."""
        self.write("flags/stall", when)
        self.write("seed", seed)
        command = ["run", "--stdin", 8, "-n", executions, "-s", "dfs", "--seed", 1, "-i", "seed",
                   "--fork", "--timeout", "1h", "--allow", "flags", "-o", "out", "--resume", "--",
                   self.compile(STALLER, "-w"), self.dir / "flags"]
        process = self.start_command([BIN / "pathsmith", *command], os.environ)
        while process.poll() is None and not (self.dir / "flags/waiting").exists():
            time.sleep(0.005)
        process.send_signal(signal.SIGINT)
        summary = process.stdout.read()
        (self.dir / "flags/stall").unlink()
        return command, summary, process.wait()

    def test_a_crash_that_there_was_no_time_to_confirm_fails_the_run(self):
        command, summary, status = self.interrupt_stalled("again", "a1234567", 9)
        self.assertEqual(status, 1, summary)
        self.assertRegex(summary, r"unconfirmed/\w+: SIGABRT near program.c:\d+ in main")
        [result] = self.sarif()
        self.assertEqual((result["ruleId"], result["level"]), ("crash", "error"))
        self.assertIn("Unconfirmed", result["message"]["text"])

        later = self.report("run", "--stdin", 8, "-n", 1, "-i", "out", "-o", "new", "--",
                            *command[-2:], expect=1)
        self.assertEqual([one["now"] for one in later["earlier_findings"]],
                         ["new/findings/crash-001"])
        resumed = self.report(*command, expect=1)
        self.assertEqual(([one["location"] for one in resumed["findings"]], resumed["unconfirmed"]),
                         (["program.c:16"], 0))

    def test_a_resume_finishes_the_minimising(self):
        command, summary, status = self.interrupt_stalled("half", "x1234567", 1)
        self.assertEqual((status, "not minimised" in summary), (1, True), summary)
        self.assertEqual(self.kept("out")["findings/crash-001/stdin"], b"x1234567")
        self.assertNotIn("not minimised", self.pathsmith(*command, expect=1).stdout)
        inputs = {name: text for name, text in self.kept("out").items() if "crash" in name}
        self.assertTrue(json.loads(inputs.pop("findings/crash-001/finding.json"))["minimised"])
        self.assertEqual(inputs, {"findings/crash-001/stdin": b"x",
                                  "findings/crash-001/original/stdin": b"x1234567"})

    def test_a_crash_that_does_not_repeat_is_no_test(self):
        program = self.compile("""#include <stdio.h>
            #include <stdlib.h>
            int main(int argc, char **argv) {
                if (getchar() == 'x' && fopen(argv[1], "wx"))
                    abort();
            }""")
        (self.dir / "flags").mkdir()
        self.write("seed", "a")
        summary = self.pathsmith("run", "--stdin", 1, "-n", 3, "-s", "dfs", "-i", "seed", "--fork",
                                 "--allow", "flags", "-o", "out", "--", program,
                                 self.dir / "flags/seen").stdout
        self.assertRegex(summary, "SIGABRT near .*ended well when it was run again")
        self.assertEqual(list(self.kept("out").values()), [b"a"])
        [folder] = (self.dir / "out/unconfirmed").iterdir()
        self.assertEqual((folder / "stdin").read_text(), "x")
        self.assertEqual([result["level"] for result in self.sarif()], ["warning"])

    def find_bugs(self):
        for seed in ("mended", "left", "right"):
            self.write(f"seeds/{seed}", seed)
        command = ["run", "--stdin", 8, "-n", 3, "-s", "dfs", "--seed", 1, "-i", "seeds", "-o",
                   "old", "--resume", "--", self.compile(BUGS, "-w")]
        return command, self.report(*command, expect=1)["findings"]

    def test_a_new_campaign_runs_the_old_findings_and_says_which_are_mended(self):
        self.find_bugs()
        command = ["run", "--stdin", 8, "-n", 1, "-s", "dfs", "--seed", 1, "-i", "old"]
        # Only the input in also-001 is left to show the first one.
        half = BUGS.replace("abort();", "return 1;").replace("return get(NULL);", "return 2;", 1)
        report = self.report(*command, "-o", "new", "--", self.compile(half, "-w"), expect=1)
        self.assertEqual([(one["test"], one["mended"], one["now"])
                          for one in report["earlier_findings"]],
                         [("old/findings/crash-001", False, "new/findings/crash-001"),
                          ("old/findings/crash-002", True, None)])
        self.assertEqual({name: text for name, text in self.kept("new").items()
                          if name.startswith("findings") and name.endswith("stdin")},
                         {"findings/crash-001/stdin": b"right"})
        self.assertIn(b"mended", self.kept("new").values())
        whole = self.compile(half.replace("return get(NULL);", "return 3;"), "-w")
        summary = self.pathsmith(*command, "-o", "newer", "--", whole).stdout
        self.assertEqual(summary.count("is mended"), 2)

    def test_an_input_that_was_cut_to_fit_is_not_called_mended(self):
        command, _ = self.find_bugs()
        report = self.report("run", "--stdin", 2, "-n", 1, "-i", "old", "--", command[-1])
        self.assertEqual([one["mended"] for one in report["earlier_findings"]], [None, None])

    def test_findings_of_the_first_release_get_a_fingerprint_and_stay_the_same(self):
        command, findings = self.find_bugs()
        with contextlib.closing(sqlite3.connect(self.dir / "old/campaign.db")) as database:
            database.executescript("UPDATE findings SET cause = kind || ' at ' || location;"
                                   "DELETE FROM symptoms; UPDATE trials SET finished = 0")
        for path in self.dir.glob("old/findings/*/finding.json"):
            stored = json.loads(path.read_text())
            path.write_text(json.dumps({key: stored[key] for key in (
                "format", "kind", "location", "function", "signal", "detail", "minimised",
                "stack")}))
        self.assertEqual([one["fingerprint"] for one in self.report("show", "old")["findings"]],
                         [None, None])
        self.assertEqual(self.report(*command, expect=1)["findings"], findings)
