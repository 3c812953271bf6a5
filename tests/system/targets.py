"""Turns a folder of small programs into test cases.

Each program hides a call of abort() behind conditions that chance would not meet. Its first line
has the options of `pathsmith run`, and after `--` the program's arguments. An optional second line
has flags for both compilers:

    /* pathsmith: --file 8 -- -v @@ */
    /* cc: -pthread */

A case passes if Pathsmith reaches the abort in every build without a random edit, and the input
aborts a gcc build too.
Forks and snapshots must also give it the same traces.

    class Language(targets.TargetCase, folder=PROGRAMS / "language"):
        pass
"""

import re
import shlex
import sqlite3
import tempfile
from contextlib import closing

from support import Case

BUILDS = (["-O0"], ["-O2", "-D_FORTIFY_SOURCE=2"])
# A trial's first executions do not depend on its budget, so the small ones only save time.
BUDGETS = (100, 600, 4000, 20000)
SEED = 1


def directive(source, name):
    found = re.search(rf"^/\* {name}:(.*)\*/$", source.read_text(), re.MULTILINE)
    return shlex.split(found[1]) if found else []


def split_command(words):
    cut = words.index("--") if "--" in words else len(words)
    return words[:cut], words[cut + 1:]


class TargetCase(Case):
    def __init_subclass__(cls, folder=None, **rest):
        super().__init_subclass__(**rest)
        for source in sorted(folder.glob("*.c*")) if folder else ():
            setattr(cls, f"test_{source.stem}", lambda self, source=source: self.check(source))

    def find_abort(self, program, options=("--stdin", 16), arguments=()):
        """The folder of an input that makes an instrumented program abort."""
        for budget in BUDGETS:
            report = self.report("run", "--seed", SEED, "-j", 1, "-n", budget, *options,
                                 "--without", "mutation",
                                 "-o", tempfile.mkdtemp(dir=self.dir), "--", program, *arguments)
            for finding in report["findings"]:
                if finding["signal"] == "SIGABRT":
                    self.assert_no_luck(report)
                    return finding["test"]
        return self.fail(f"no input made {program} abort: {report}")

    def assert_no_luck(self, report):
        """Input that is lost leaves only restarts, and one of those might be lucky."""
        with closing(sqlite3.connect(f"{report['out']}/campaign.db")) as database:
            (at_first,), = database.execute("SELECT count(*) FROM coverage WHERE executions = 1")
        self.assertEqual(report["stages"]["random"]["gains"], at_first, report)

    def assert_aborts(self, test, program, arguments=()):
        replay = self.report("replay", test, "--", program, *arguments)
        self.assertEqual([run["signal"] for run in replay["runs"]], ["SIGABRT"], replay)

    def compile_plain(self, source, *flags):
        return self.compile(source, *flags, cc="g++" if str(source).endswith(".cc") else "gcc")

    def check(self, source):
        options, arguments = split_command(directive(source, "pathsmith"))
        flags = ["-w", *directive(source, "cc"), "-lm"]
        plain = self.compile_plain(source, *flags)
        checked = set()  # Builds mostly give the very same program.
        for build in BUILDS:
            with self.subTest(build=" ".join(build)):
                program = self.compile(source, *build, *flags)
                if program.read_bytes() in checked:
                    continue
                checked.add(program.read_bytes())
                self.assert_aborts(self.find_abort(program, options, arguments), plain, arguments)
                self.assert_modes_agree(program, options, arguments)
