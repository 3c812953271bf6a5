"""--against: the age of findings, differences, and what CI makes of them."""

import json
import os
import shutil

from support import BIN, ROOT, Case
from test_diff import diff_of

START = """#include <pathsmith.h>
#include <stdio.h>
#include <stdlib.h>
#include <time.h>
#include <unistd.h>
static void die(void) { abort(); }
int main(int argc, char **argv)
{
    unsigned words[2] = {0}, result = 0;
    if (read(0, words, sizeof words) < 8)
        return 9;
    const unsigned a = words[0], b = words[1];
"""


class AgainstCase(Case):
    def build(self, old, new, ordinary=True, start=START):
        """Makes ./old, ./new and the diff, and ./plain from the old source."""
        old, new = (f"{start}{body}\n    return 0;\n}}\n" for body in (old, new))
        self.compile(old, name="old")
        self.compile(new, name="new")
        if ordinary:
            self.compile(self.dir / "old.c", cc="gcc", name="plain")
        self.write("change.diff", diff_of("new.c", old, new))

    def compare(self, old, *options, expect=0, executions=60, diff=("--diff", "change.diff")):
        shutil.rmtree(self.dir / "out", ignore_errors=True)
        return self.report("run", "--seed", 1, "-n", executions, "--stdin", 8, "-o", "out", *diff,
                           "--against", old, *options, "--", "./new", expect=expect)

    def words_of(self, entry):
        data = (self.dir / entry["test"] / "stdin").read_bytes()
        return int.from_bytes(data[:4], "little"), int.from_bytes(data[4:], "little")


class AgeTest(AgainstCase):
    CRASH = "    if (a == 0x1111) die();\n"

    def test_an_old_crash_is_listed_and_passes(self):
        self.build(self.CRASH, "    /* A comment. */\n" + self.CRASH)
        for old in "./old", "./plain":
            report = self.compare(old)
            self.assertEqual([finding["new"] for finding in report["findings"]], [False])
            self.assertEqual((report["differences"], report["changed_lines"]["total"]), ([], 0))
            self.assertEqual(report["against"]["traced"], old == "./old")

    def test_a_new_way_to_an_old_crash_fails(self):
        self.build(self.CRASH, self.CRASH + "    if (b == 0x7a1) die();\n")
        for old in "./old", "./plain":
            findings = {each["new"]: each for each in self.compare(old, expect=1)["findings"]}
            self.assertEqual(self.words_of(findings[False])[0], 0x1111)
            self.assertEqual(self.words_of(findings[True])[1], 0x7a1)
        sarif = json.loads(self.pathsmith("export", "out", "--format", "sarif", "-").stdout)
        self.assertEqual(sorted((result["baselineState"], result["level"])
                                for result in sarif["runs"][0]["results"]),
                         [("new", "error"), ("unchanged", "note")])

    def test_a_new_way_to_an_old_fault_of_any_kind_fails(self):
        self.write("seeds/old", b"\x08\0\0\0\0\0\0\0")
        self.write("seeds/young", b"\x09\0\0\0\0\0\0\0")
        for old, body in [
                ("./plain", "    int *volatile p = a == 8 ? 0 : &argc;\n    return *p;"),
                ("./old", "    char *p = malloc(8);\n    p[a > 8 ? 0 : a] = 1;\n    free(p);"),
                ("./old", "    for (volatile int on = a == 8; on;) result++;")]:
            with self.subTest(body):
                self.build(body, body.replace("a == 8", "a / 2 == 4").replace("a > 8", "a > 9"))
                report = self.compare(old, "-i", "seeds", "--hang-branches", 100000, expect=1)
                self.assertEqual({self.words_of(each)[0]: each["new"]
                                  for each in report["findings"]}, {8: False, 9: True})

    def test_an_overflow_that_an_ordinary_build_survives_is_new_only_near_the_change(self):
        start = START.replace("int main", """static int edited(unsigned b)
            {
                return b > 5 ? 1 : 2;
            }
            int main""").replace("const unsigned a", "char *block = calloc(4, 1);\n unsigned a")
        body = "if (a == 1) result = block[4];\nif (a == 2) result = edited(b) + block[5];\n"
        self.build(body, body, start=start)
        self.compile((self.dir / "new.c").read_text().replace("b > 5", "b >= 6"), name="new")
        self.write("change.diff", diff_of("new.c", *((self.dir / name).read_text()
                                                     for name in ("old.c", "new.c"))))
        self.assertEqual([each["new"] for each in self.compare("./old")["findings"]], [False] * 2)
        ages = {self.words_of(each)[0]: (each["new"], "doubt" in each)
                for each in self.compare("./plain", expect=1)["findings"]}
        self.assertEqual(ages, {1: (False, False), 2: (True, True)})

    def test_an_old_program_that_does_not_run_is_an_error(self):
        self.build("", "    puts(argv[1]);", ordinary=False)
        self.write("text", "no program").chmod(0o755)
        self.compile("#include <stdlib.h>\nint main(void) { abort(); }", cc="gcc", name="broken")
        self.compile("int f(void) { return 0; }", "-shared", cc="gcc", name="libgone.so")
        self.call("gcc", "-x", "c", "-", "-x", "none", "-L.", "-lgone", "-o", "unlinked",
                  input="int f(void); int main(void) { return f(); }")
        for old, cause in [("./missing", "No such file"), ("./text", "no program"),
                           ("./broken", "crash on every input"), ("./unlinked", "libgone.so"),
                           ("./new", "same code")]:
            done = self.pathsmith("run", "--stdin", 8, "--diff", "change.diff", "--against", old,
                                  "--", "./new", "word", expect=2)
            self.assertRegex(done.stderr, f"--against {old}: .*{cause}")
            self.assertFalse((self.dir / "pathsmith-out").exists())
        wrapped = self.pathsmith("run", "--stdin", 8, "--against", "./old", "--", "env", "./new",
                                 expect=2)
        self.assertIn("place of env, not of ./new", wrapped.stderr)


class DifferenceTest(AgainstCase):
    def test_a_boundary_is_found_on_either_kind_of_build_and_fails_on_request(self):
        body = '    puts(a * 3 < 0x12345678 && a < 0x10000000 ? "small" : "large");'
        self.build(body, body.replace("3 <", "3 <="))
        for old in "./old", "./plain":
            difference, = self.compare(old)["differences"]
            self.assertEqual(self.words_of(difference)[0], 0x12345678 // 3)
            self.assertEqual(difference["what"], r'stdout line 1 was "large\n", is "small\n"')
        self.assertRegex(self.pathsmith("show", "out").stdout, r"large\\n +\| small\\n")
        self.compare("./old", "--fail-on", "difference", expect=1)

    def test_the_solver_finds_where_conditions_values_and_statuses_disagree(self):
        old = """    if (a * 5 == 0x55555555) puts("gone");
            result = b / 0x7654321 + (b ^ 77);
            PATHSMITH_OBSERVE(result);
            return a + b == 0x13572468;"""
        new = old.replace('if (a * 5 == 0x55555555) puts("gone");', "") \
            .replace("b / 0x7654321", "b / 0x7654322").replace("0x13572468", "0x13572469 - a % 2")
        self.build(old, new, ordinary=False)
        whats = [each["what"] for each in self.compare("./old", "--without", "mutation", diff=(),
                                                       executions=100)["differences"]]
        for expected in 'was "gone', 'was "observed result: ', "was exit [01], is exit":
            self.assertRegex("\n".join(whats), expected)

    def test_marked_variables_and_answers_on_a_socket_are_compared(self):
        body = """    PATHSMITH_SYMBOLIC(result);
            if (result % 1000 > 500) puts("large");"""
        self.build(body, body.replace("500", "501"), ordinary=False)
        difference, = self.compare("./old")["differences"]
        self.assertEqual(difference["sides"]["old"], ["exit 0", "large\\n"])
        start = """#include <netinet/in.h>
            #include <unistd.h>
            int main(void) {
                int listener = socket(AF_INET, SOCK_STREAM, 0), byte = 0;
                bind(listener, (void *)&(struct sockaddr_in){AF_INET}, sizeof(struct sockaddr_in));
                listen(listener, 1);
                int client = accept(listener, 0, 0);
                read(client, &byte, 1);
            """
        body = 'if (byte > 100) write(client, "large", 5);'
        self.build(body, body.replace("100", "101"), start=start)
        for old in "./old", "./plain":
            difference, = self.compare(old, "--socket", 2)["differences"]
            self.assertEqual((self.dir / difference["test"] / "socket").read_bytes(), b"e")

    def test_what_varies_by_itself_is_no_difference_and_hides_none(self):
        body = """    struct timespec now;
            timespec_get(&now, TIME_UTC);
            result = a > 0x23456789;
            printf("%s %p at %ld.%ld,", argv[0], (void *)&now, now.tv_sec, now.tv_nsec);
            printf(" gives %u\\n", result);
            pathsmith_observe(words, 2);
            PATHSMITH_OBSERVE(b);"""
        self.build(body, body.replace("a > 0x23456789", "!(a <= 0x23456789)"))
        for old in "./old", "./plain":
            self.assertEqual(self.compare(old, "--fail-on", "difference")["differences"], [])
        self.build(body, body.replace("a > 0x", "a >= 0x"), ordinary=False)
        difference, = self.compare("./plain")["differences"]
        self.assertEqual(self.words_of(difference)[0], 0x23456789)

    def test_a_harness_is_compared_in_batches_and_its_differences_are_grouped_and_minimised(self):
        source = """#include <pathsmith.h>
            int LLVMFuzzerTestOneInput(const unsigned char *data, size_t size) {
                int letters = 0, digits = 0;
                for (size_t i = 0; i < size; i++) {
                    if (data[i] >= 'a' && data[i] < 'z')
                        letters++;
                    if (data[i] > '0' && data[i] <= '9')
                        digits++;
                }
                PATHSMITH_OBSERVE(letters);
                PATHSMITH_OBSERVE(digits);
                return 0;
            }
            """
        new = source.replace("< 'z'", "<= 'z'").replace("<= '9'", "< '9'")
        self.compile(source, "-fsanitize=fuzzer", name="old")
        self.compile(new, "-fsanitize=fuzzer", name="new")
        self.write("change.diff", diff_of("new.c", source, new))
        report = self.compare("./old", executions=100)
        self.assertEqual(sorted(((self.dir / each["test"] / "stdin").read_text(), each["location"])
                                for each in report["differences"]),
                         [("9", "new.c:7"), ("z", "new.c:5")])
        self.assertGreater(report["against"]["compared"], report["executions"])


class JobTest(Case):
    def test_the_example_job_gates_a_change_and_keeps_a_corpus(self):
        old = START + '    if (a == 7) die();\n    puts(b < 1000 ? "`|*" : "<b>");\n}\n'
        variables = {**os.environ, "PATH": f"{BIN}:{os.environ['PATH']}", "TIME": "20s",
                     "OPTIONS": "-n 60 --stdin 8 --seed 1"}

        def job(source, expect):
            self.write("main.c", source)
            self.call(ROOT / "examples/ci/test-change.sh", "HEAD", "$CC main.c -o program",
                      "program", env=variables, expect=expect)
            return (self.dir / "pathsmith-results/summary.md").read_text()

        self.write("main.c", old)
        self.call("sh", "-c", "git init -q && git add . && git -c user.name=Test "
                  "-c user.email=test@example.com commit -qm Start")
        summary = job(old.replace("b < 1000", "b <= 1000"), 0)
        self.assertIn("Pathsmith: no new findings, 1 difference", summary)
        self.assertIn("**1 of 1 changed lines**", summary)
        self.assertIn(r'- `` stdout line 1 was "<b>\n", is "`|*\n" ``, after `main.c:14`', summary)
        self.assertIn("Findings that the old build has too: 1", summary)
        page = (self.dir / "pathsmith-results/out/report.html").read_text()
        self.assertIn("crash-001, old", page)
        self.assertIn("exit 0\n&lt;b&gt;", page)
        kept = {path.name for path in (self.dir / ".pathsmith/corpus").iterdir()}
        self.assertLess({"findings-crash-001", "differences-001"}, kept)
        self.assertIn("1 new finding", job(old.replace("a == 7", "a == 7 || b == 77"), 1))
