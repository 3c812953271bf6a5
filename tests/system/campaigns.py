"""What the tests of the command line share: a small program, and ways to look at a campaign."""

import contextlib
import json
import sqlite3
import subprocess
import time

from support import Case

# A little stack machine. It has enough paths that strategies differ, and "!!" on an empty stack
# crashes it.
MACHINE = r"""
#include <stdio.h>
#include <stdlib.h>
int main(int argc, char **argv)
{
    FILE *in = argc > 1 ? fopen(argv[1], "r") : stdin;
    int stack[32], depth = 0, previous = 0;
    for (int c; (c = getc(in)) != EOF && depth < 30; previous = c) {
        if (c >= '0' && c <= '9')
            stack[depth++] = c - '0';
        else if (c == '+' && depth >= 2)
            depth--, stack[depth - 1] += stack[depth];
        else if (c == 'd' && depth >= 1)
            stack[depth] = stack[depth - 1], depth++;
        else if (c == '=' && depth == 3 && stack[0] == 7 && stack[2] == 1)
            puts("jackpot");
        else if (c == '?' && depth >= 4 && previous == 'd')
            puts("deep");
        else if (c == '!' && previous == '!' && depth == 0)
            abort();
        else if (c != '!')
            return 1;
    }
    return 0;
}
"""

TIMINGS = ("seconds", "cpu_seconds", "program_cpu_seconds", "solver_cpu_seconds",
           "peak_worker_bytes")

# The solver is not shown the hash: what comes out of assembly is concrete.
GUARDED = """#include <stdlib.h>
    #include <unistd.h>
    int main(void) {
        unsigned char text[6] = {0}, copy[6];
        unsigned hash = 0x811c9dc5;
        if (read(0, text, sizeof text) < 6)
            return 0;
        for (int i = 0; i < 6; i++) {
            __asm__("movb %1, %0" : "=q"(copy[i]) : "q"(text[i]));
            hash = (hash ^ copy[i]) * 16777619;
        }
        if (hash == 0x65b24df6)
            abort();
    }"""
GUARDED_TOKEN = r'key="k\x00\"\\\xFF7"'


def without_timings(figures):
    return {key: value for key, value in figures.items() if key not in TIMINGS}


class CampaignCase(Case):
    def machine(self):
        return self.compile(MACHINE, name="machine")

    def start_command(self, command, environment):
        process = subprocess.Popen(list(map(str, command)), cwd=self.dir, text=True,
                                   stdin=subprocess.DEVNULL, stdout=subprocess.PIPE,
                                   stderr=subprocess.STDOUT, start_new_session=True,
                                   env=environment)
        self.addCleanup(process.stdout.close)
        self.addCleanup(process.wait)
        self.addCleanup(process.terminate)
        return process

    def await_trials(self, process, out, count):
        """Waits until the campaign has finished `count` trials, or has ended."""
        while process.poll() is None:
            with contextlib.suppress(sqlite3.OperationalError):
                if (self.dir / out / "tests").exists() and \
                        self.query(out, "SELECT total(finished) FROM trials")[0][0] >= count:
                    return
            time.sleep(0.005)

    def query(self, out, sql):
        with contextlib.closing(sqlite3.connect(self.dir / out / "campaign.db")) as database:
            return database.execute(sql).fetchall()

    def kept(self, out):
        """Every file of every test and finding, by its path in the folder."""
        root = self.dir / out
        return {str(path.relative_to(root)): path.read_bytes()
                for folder in ("tests", "findings")
                for path in (root / folder).rglob("*") if path.is_file()}

    def weights(self, out):
        return json.loads((self.dir / out / "heuristic.json").read_text())["weights"]

    def figures(self, report):
        """A report without what depends on the clock or on the folder's name."""
        steady = without_timings(report)
        steady["stages"] = {name: without_timings(row) for name, row in report["stages"].items()}
        text = json.dumps(steady).replace(f'"{report["out"]}/', '"OUT/')
        text = text.replace(f'"{report["out"]}-run"', '"OUT-run"')
        return json.loads(text) | {"out": "OUT"}

    def assert_refused(self, *args, naming):
        """The command fails with one line that has each of `naming`, and makes no folder."""
        done = self.pathsmith(*args, expect=2)
        lines = [line for line in done.stderr.splitlines() if "warning:" not in line]
        self.assertEqual(len(lines), 1, done.stderr)
        for text in naming:
            self.assertIn(text, lines[0])
        self.assertEqual(done.stdout, "")
        self.assertFalse((self.dir / "pathsmith-out").exists())
