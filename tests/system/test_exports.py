"""Each export, read back as its consumer would; the regression suite; and replay --check."""

import hashlib
import json
import shutil
import struct
import xml.etree.ElementTree as xml

from campaigns import MACHINE, CampaignCase

OUT = "pathsmith-out"

MARKED = r"""
#include <klee/klee.h>
#include <stdio.h>
double __VERIFIER_nondet_double(void);
int main(void)
{
    char letter;
    klee_make_symbolic(&letter, 1, "letter");
    if (letter == 'x' && klee_int("number") == -70000 && __VERIFIER_nondet_double() == 2.5)
        return puts("all three"), 7;
    return 0;
}
"""

EVERY_SOURCE = r"""
#include <pathsmith.h>
#include <stdio.h>
#include <stdlib.h>
#include <time.h>
int main(int argc, char **argv)
{
    short number;
    PATHSMITH_SYMBOLIC(number);
    FILE *file = fopen(argv[1] + 3, "r"), *fixed = fopen(argv[3], "r");
    printf("%s %s %c [%s] [%s] %d\n", argv[0], argv[1], getc(fixed), argv[2], getenv("KEY"),
           number);
    if (getchar() == 's' && getc(file) == 'f' && argv[2][0] == '\'' && argv[2][1] == '\n' &&
        !argv[2][2] && getenv("KEY")[0] == '$' && number == 300)
        return fprintf(stderr, "%ld", (long)time(NULL)), fopen("litter", "w") ? RESULT : 1;
    return 0;
}
"""


def read_ktest(data):
    """The arguments and the objects."""
    assert data[:9] == b"KTEST\0\0\0\3"
    offset = 9

    def take(size):
        nonlocal offset
        offset += size
        return data[offset - size:offset]

    def number():
        return int.from_bytes(take(4), "big")

    arguments = [take(number()).decode() for _ in range(number())]
    take(8)
    objects = {take(number()).decode(): take(number()) for _ in range(number())}
    assert offset == len(data)
    return arguments, objects


class ExportCase(CampaignCase):
    def search(self, *arguments):
        return self.report("run", "--seed", 1, "-n", 300, *arguments)

    def export(self, format, *command):
        self.exported = self.report("export", OUT, "--format", format, format, *command, expect=0)
        return self.dir / format

    def inputs(self, name):
        return {path.read_bytes() for path in (self.dir / OUT / "tests").glob(f"*/{name}")}


class Formats(ExportCase):
    def test_those_of_a_program_that_reads_a_file(self):
        seed = self.write("seed", "!!")
        campaign = self.search("--file", 6, "-i", seed, "--", self.machine(), "@@")
        with self.subTest("lcov"):
            summary = self.call("genhtml", "--branch-coverage", "-o", "html", self.export("lcov"))
            self.assertIn("({branches_covered} of {branches_total} branches)".format(**campaign),
                          summary.stdout)
            self.assertIn("(1 of 1 function)", summary.stdout)
        with self.subTest("sarif"):
            [result] = json.loads(self.export("sarif").read_text())["runs"][0]["results"]
            place = result["locations"][0]["physicalLocation"]
            self.assertEqual((result["ruleId"], place["artifactLocation"]["uri"]),
                             ("crash", "machine.c"))
            self.assertIn("abort()", MACHINE.split("\n")[place["region"]["startLine"] - 1])
            self.assertIn(result["locations"][0],
                          [frame["location"] for frame in result["stacks"][0]["frames"]])
        with self.subTest("corpus"):
            seeds = [path.read_bytes() for path in self.export("corpus").iterdir()]
            self.assertCountEqual(seeds, self.inputs("file") - {b""})
        with self.subTest("ktest"):
            arguments, objects = read_ktest((self.export("ktest") / "crash-001.ktest").read_bytes())
            self.assertEqual(arguments[1:], ["A", "-sym-files", "1", "2"])
            self.assertEqual(objects["A_data"], b"!!")
        with self.subTest("crest"):
            self.assertEqual((self.export("crest") / "crash-001.input").read_text(), "33\n33\n")
        with self.subTest("lcov, after an edit"):
            self.write("machine.c", "\n" + MACHINE)
            self.export("lcov")
            self.assertIn("machine.c has changed", self.exported["warnings"][0])

    def test_those_of_marked_variables(self):
        program = self.compile(MARKED)
        campaign = self.search("--", program)
        with self.subTest("ktest"):
            self.assertIn({"letter": b"x", "number": struct.pack("i", -70000),
                           "unnamed": struct.pack("d", 2.5)},
                          [read_ktest(path.read_bytes())[1]
                           for path in self.export("ktest").iterdir()])
        with self.subTest("testcomp"):
            folder = self.export("testcomp")
            self.assertIn(["120", "-70000", "2.5"],
                          [[value.text for value in xml.parse(path).getroot()]
                           for path in folder.glob("test-*.xml")])
            self.assertEqual(xml.parse(folder / "metadata.xml").findtext("programhash"),
                             hashlib.sha256(MARKED.encode()).hexdigest())
        with self.subTest("crest"):
            again = self.report("run", "-n", campaign["tests"], "-i", self.export("crest"), "-o",
                                "again", "--", program)
            self.assertEqual(again["branches_covered"], campaign["branches_total"])
        with self.subTest("without the program"):
            program.unlink()
            failure = self.pathsmith("export", OUT, "--format", "crest", "new", expect=2)
            self.assertIn("marked variables", failure.stderr)
            self.assertFalse((self.dir / "new").exists())

    def test_no_format_replaces_a_campaign_a_source_or_a_program(self):
        self.write("limits.h", "#define MOST 3\n")
        self.write("seed", "!!")
        self.search("--stdin", 2, "-i", "seed", "--", self.machine())
        (self.dir / "link").symlink_to(f"{OUT}/tests")

        def files():
            return {path: path.read_bytes() for path in self.dir.rglob("*")
                    if path.is_file() and "campaign.db-" not in path.name}

        before = files()
        for format in ("sarif", "lcov", "corpus", "suite"):
            for path in (f"{OUT}/campaign.db", f"{OUT}/campaign.db-wal", f"{OUT}/tests/new",
                         f"{OUT}/findings/crash-001/stdin", "link/000001/stdin", "machine.c",
                         "limits.h", "machine", "seed"):
                with self.subTest(format=format, path=path):
                    done = self.pathsmith("export", OUT, "--format", format, path, expect=2)
                    self.assertIn("name another place", done.stderr)
        self.assertEqual(files(), before)
        for path in (f"{OUT}/findings.sarif", self.write("earlier", "stale")) * 2:
            self.pathsmith("export", OUT, "--format", "sarif", path)
            self.assertIn("runs", json.loads((self.dir / path).read_text()))

    def test_bad_requests_change_nothing(self):
        self.report("run", "-n", 1, "--stdin", 1, "-o", "out", "--", self.machine())
        precious = self.write("used/precious", "kept")
        for arguments, naming in ((["--format", "corpus", "used"], "in use"),
                                  (["--format", "corpus", precious], "in use"),
                                  (["--format", "lcov", "used"], "no plain file"),
                                  (["--format", "corpus", "-"], "standard output"),
                                  (["--format", "pdf", "x"], "choose from suite lcov"),
                                  (["--format", "lcov"], "destination"),
                                  (["x"], "format"),
                                  (["--format", "suite", "x", "--", "./machine", "@@"], "ARGS"),
                                  (["--format", "suite", "x", "--", "./missing"], "missing")):
            self.assert_refused("export", "out", *arguments, naming=[naming])
        self.assertEqual(precious.read_text(), "kept")
        self.assertFalse((self.dir / "x").exists())


class Suite(ExportCase):
    def test_it_runs_by_itself_on_an_ordinary_build(self):
        self.write("data/fixed text", "Z")
        program = self.compile(EVERY_SOURCE, "-DRESULT=9")
        campaign = self.search("--stdin", 1, "--file", 1, "--env", "KEY:2", "--", program, "-f=@@",
                               "@arg:3", "data/fixed text")
        self.assertEqual(campaign["branches_covered"], campaign["branches_total"] - 1)
        suite = self.export("suite").rename(self.dir / "moved suite")
        count = self.exported["count"]
        for gone in (OUT, "data"):
            shutil.rmtree(self.dir / gone)
        program.unlink()
        for name, result in ("same", 9), ("changed", 8):
            self.call("gcc", "-I", suite / "support", f"-DRESULT={result}", "program.c", "-o", name)

        self.assertEqual(self.call("sh", suite / "run.sh", "./same").stdout,
                         f"{count} of {count} tests passed\n")
        failed = self.call("sh", suite / "run.sh", "./changed", expect=1).stdout
        self.assertRegex(failed, r"^FAIL \d+: status differs\n1c1\n< 9\n---\n> 8\n\d+ of")
        self.assertEqual(list(self.dir.rglob("litter")), [])

        self.call("cmake", "-S", suite, "-B", "build", f"-DSUITE_PROGRAM={self.dir}/changed")
        self.assertIn(f"1 tests failed out of {count}",
                      self.call("ctest", "--test-dir", "build", expect=8).stdout)
        self.call("sh", suite / "run.sh", "--update", "./changed")
        self.call("ctest", "--test-dir", "build")

    def test_it_keeps_subcommands_takes_option_files_and_warns_of_others(self):
        program = self.compile("""
            #include <stdio.h>
            #include <string.h>
            int main(int argc, char **argv) {
                if (strcmp(argv[1], "build") || !fopen(argv[2] + strlen("--config="), "r"))
                    return 2;
                return getchar() == 'x' && fopen("unnamed", "r");
            }""")
        for name in ("build/old", "app.cfg", "unnamed"):
            self.write(name, "")
        self.search("--stdin", 1, "--", program, "build", "--config=app.cfg")
        done = self.pathsmith("export", OUT, "--format", "suite", "suite")
        statuses = {path.read_text() for path in self.dir.glob("suite/expected/*/status")}
        self.assertEqual(statuses, {"0\n"})
        self.assertIn("1 test ended otherwise than in the campaign", done.stdout + done.stderr)

    def test_a_file_in_a_private_folder_is_private(self):
        program = self.compile("int getchar(void); int main(void) { return getchar() == 3; }")
        self.write("secrets/inner/key", "SECRET")
        self.write("open/notes", "public")
        (self.dir / "secrets").chmod(0o700)
        self.pathsmith("run", "--stdin", 1, "--", program, "--key=secrets/inner/key", "open/notes")
        said = self.pathsmith("export", OUT, "--format", "suite", "suite").stderr
        self.assertIn("not everyone may read it", said)
        self.assertEqual([path.read_text() for path in self.dir.glob("suite/files/**/*")
                          if path.is_file()], ["public"])

    def test_it_reaches_no_real_file_and_keeps_no_private_one(self):
        program = self.compile("""
            #include <stdio.h>
            #include <string.h>
            int main(int argc, char **argv) {
                char path[4096];
                for (int i = 2; i < argc; i++) {
                    sprintf(path, "%s/notes", argv[i] + (argv[i][0] == '-' ? 2 : 0));
                    putchar(getc(fopen(path, "r")));
                    fputs("lost", fopen(path, "w"));
                }
                return getchar() == 'x' ? getc(fopen(strchr(argv[1], '=') + 1, "r")) : 0;
            }""")
        folders = ("work/plain", "work/a/b", "work/whole", "beside", "far", "linked")
        notes = [self.write(f"{folder}/notes", "kept") for folder in folders]
        self.write("work/key.pem", "SECRET").chmod(0o600)
        work = self.dir / "work"
        (work / "link").symlink_to("../linked")
        self.pathsmith("run", "-n", 9, "--stdin", 1, "--", program, "--key=key.pem", "plain",
                       "a/b/", work / "whole", "../beside", f"-I{self.dir}/far", "link", cwd=work)
        said = self.pathsmith("export", OUT, "--format", "suite", "../suite", cwd=work).stderr
        for name in ("key.pem", "plain", "beside"):
            self.assertIn(name, said)
        suite = self.dir / "suite"
        self.assertEqual({path.read_text() for path in suite.glob("expected/*/st*[st]")},
                         {"kkkkkk", "0\n", f"{ord('S')}\n"})
        self.call("sh", suite / "run.sh", program)
        self.assertEqual({path.read_text() for path in notes}, {"kept"})
        self.assertEqual([path for path in suite.rglob("*") if path.is_symlink()
                          or path.is_file() and b"SECRET" in path.read_bytes()], [])
        (work / "key.pem").unlink()
        self.assertIn("key.pem", self.call("sh", suite / "run.sh", program, expect=2).stderr)

    def test_the_symbolic_file_is_there_whatever_is_allowed(self):
        program = self.compile("""#include <stdio.h>
            int main(int argc, char **argv) { return getc(fopen(argv[1], "r")) == 'x' ? 3 : 4; }""")
        self.search("--file", 1, "--", program, "@@")
        for name, freedom in ("free", ["--unconfined"]), ("allowed", ["--allow", "."]):
            self.pathsmith("export", OUT, "--format", "suite", name, *freedom)
            self.assertEqual({path.read_text() for path in self.dir.glob(f"{name}/*/*/status")},
                             {"3\n", "4\n"})

    def test_no_name_makes_it_run_an_input(self):
        trap = self.write("trap", f"#!/bin/sh\ntouch {self.dir}/sprung\n")
        trap.chmod(0o755)
        self.write("seed/arg1", str(trap))
        source = "int main(int argc, char **argv) { return argv[1][0] == '/' ? 3 : 4; }"
        for number, name in enumerate(("mode=fast", "work", "a b;$(c)'")):
            with self.subTest(name):
                program, suite = self.compile(source, name=name), f"suite [{number}]"
                self.search("-n", 1, "-i", "seed", "-o", number, "--", program, "@arg:200")
                self.pathsmith("export", number, "--format", "suite", suite)
                self.call("sh", f"{suite}/run.sh", program)
                self.assertFalse((self.dir / "sprung").exists())
        self.call("cmake", "-S", "suite [0]", "-B", "build",
                  f"-DSUITE_PROGRAM={self.dir}/mode=fast")
        self.assertIn("0 tests failed out of 1", self.call("ctest", "--test-dir", "build").stdout)

    def test_it_is_minimal_and_covers_as_much(self):
        program = self.machine()
        campaign = self.search("--stdin", 6, "--", program)
        tests = sorted((self.export("suite") / "tests").iterdir())
        self.assertLess(len(tests), campaign["tests"])

        def covered(name, chosen):
            seeds = [word for test in chosen for word in ("-i", test)]
            self.report("run", "-n", len(chosen), "--stdin", 6, *seeds, "-o", name, "--", program)
            return self.query(name, "SELECT count(*) FROM coverage"
                                    f" WHERE executions <= {len(chosen)}")[0][0]

        [(tested,)] = self.query(OUT, "SELECT count(test) FROM coverage")
        self.assertEqual(covered("all", tests), tested)
        for test in tests:
            self.assertLess(covered(test.name, [other for other in tests if other != test]), tested)


class Check(ExportCase):
    SOURCE = """
        #include <stdio.h>
        int main(int argc, char **argv) {
            int c = getchar();
            printf("%s starts\\n", argv[0]);
            if (c == 'o') puts(WORD);
            return c == 's' ? STATUS : 0;
        }"""

    def setUp(self):
        super().setUp()
        self.search("--stdin", 1, "--", self.build('"old"', 3))

    def build(self, word, status, **options):
        return self.compile(self.SOURCE, f"-DWORD={word}", f"-DSTATUS={status}", **options)

    def differences(self, *command, path=OUT, expect=1):
        self.checked = self.report("replay", "--check", path, *command, expect=expect)
        return {(self.dir / run["test"] / "stdin").read_text(): run["difference"]
                for run in self.checked["runs"] if run["difference"]}

    def test_it_lists_what_differs_also_after_a_rebuild(self):
        self.assertEqual(self.differences("--", self.build('"old"', 3, cc="gcc"), expect=0), {})
        self.build('"new"', 4)
        self.assertEqual(self.differences(), {"o": r'stdout line 2 was "old\n", is "new\n"',
                                              "s": "was exit 3, is exit 4"})
        self.assertEqual(self.checked["warnings"], [])
        self.differences(path=f"{OUT}/tests/000001", expect=(0, 1))
        self.assertEqual([run["test"] for run in self.checked["runs"]], [f"{OUT}/tests/000001"])

    def test_with_no_record_and_no_old_build_it_compares_statuses(self):
        self.build('"new"', 4)
        self.assertEqual(self.differences(), {"s": "was exit 3, is exit 4"})
        self.assertIn("only exit statuses", self.checked["warnings"][0])
