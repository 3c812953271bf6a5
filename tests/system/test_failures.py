"""--fail: calls that are made to fail, their findings, and replay on other builds."""

from campaigns import CampaignCase
from support import BIN

INJECTOR = BIN.parent / "lib/pathsmith/pathsmith-failures.c"
OPTIONS = ["--seed", 1, "-j", 1, "-n", 200]

GROWTH = """
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
static int grow(char **buffer, size_t size) {
    char *larger = realloc(*buffer, size);
    if (!larger) { free(*buffer); return -1; }
    *buffer = larger;
    return 0;
}
int main(void) {
    char *buffer = malloc(16);
    if (!buffer) return 1;
    for (int c; (c = getchar()) != EOF;) {
        char *copy = strdup(c == 'a' ? "a" : "other");
        if (copy) puts(copy);
        free(copy);
        if (c == '!' && grow(&buffer, 64)) break;
    }
    free(buffer);
}"""

# Each caller of the wrapper has its own error path, among a thousand calls that need none.
CONTEXTS = """
#include <assert.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
static void *get(void) { return malloc(8); }
static void give_up(void) { fputs("no memory", stderr); abort(); }
static void *must_get(void) { void *p = get(); if (!p) give_up(); return p; }
static void leaks(void) {
    void *a = get(), *b = a ? get() : NULL;
    if (!b) return;
    free(a), free(b);
}
static void retries(void) {
    char *p = get();
    for (int i = 0; !p && i < 3; i++) p = get();
    *p = 1;
    free(p);
}
static void keeps_count(void) {
    int count = 0, before = count++;
    void *p = get();
    if (!p) assert(count == before);
    free(p);
}
int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    for (int i = 0; i < 1000; i++) free(must_get());
    void *p = get();
    assert(p);
    free(p);
    if (!(p = get())) exit(3);
    if (size && *data == 'p') keeps_count();
    free(p);
    if (size && *data == 'l') leaks();
    if (size && *data == 'r') retries();
    return 0;
}"""

COPY = """
#include <errno.h>
#include <fcntl.h>
#include <pathsmith.h>
#include <unistd.h>
#include <stdio.h>
int main(int argc, char **argv) {
    char text[8];
    int in = open(argv[argc - 1], O_RDONLY);
    if (in < 0) return errno == EMFILE ? 11 : 10;
    ssize_t got = read(in, text, sizeof text);
    if (got < 0) return errno == EINTR ? 21 : 20;
    if (close(in)) return 30;
    fprintf(stderr, "%zd\\n", got);
    ssize_t put = write(1, text, got);
    if (put < 0) return 40;
    PATHSMITH_CHECK_EQ(put, got);
    printf("%s", "");
    fputs(got > 99 ? "," : "", stdout);
    printf("%.1f\\n", 0.5);
    return ferror(stdout) ? 50 : 0;
}"""


class Failures(CampaignCase):
    def statuses(self, *command):
        runs = self.report("replay", "pathsmith-out/tests", *command)["runs"]
        return [run["status"] for run in runs]

    def test_a_finding_names_the_one_call_that_it_needs_and_repeats_elsewhere(self):
        program = self.compile(GROWTH)
        clean = self.report("run", *OPTIONS, "--stdin", 2, "-o", "clean", "--", program)
        self.assertEqual(clean["findings"], [])
        self.assert_refused("run", "--fail", "disk", "--", program, naming=["alloc, io"])
        self.assert_refused("run", *OPTIONS, "--stdin", 2, "-o", "clean", "--resume",
                            "--fail", "io", "--", program, naming=["failures:io"])
        finding, = self.report("run", *OPTIONS, "--stdin", 8, "-i", self.write("seed", "abcdef!"),
                               "--fail", "alloc", "--", program, expect=1)["findings"]
        call, = finding["failed_calls"]
        self.assertEqual((finding["heading"], call["function"], call["callers"][0][-3:]),
                         ("double-free", "realloc", ":18"))
        self.assertTrue(call["location"].endswith("program.c:6"))
        folder = self.dir / finding["test"]
        self.assertEqual([(folder / name).read_text() for name in ("stdin", "failures")],
                         ["!", "alloc 3\n"])
        for cc, flags in (("gcc", ["-O2"]), ("gcc", ["-fsanitize=address"]),
                          ("clang", ["-fsanitize=address", INJECTOR, "-Wall", "-Werror"])):
            other = self.compile(GROWTH, *flags, cc=cc)
            self.assertRegex(self.pathsmith("replay", folder, "--", other, expect=1).stderr,
                             "double.free")
            self.assertEqual(self.statuses("--", other), self.statuses())
        (folder / "failures").write_bytes("\ufeff\r\nalloc  3\r\n\r\n".encode())
        self.pathsmith("replay", folder, expect=1)
        (folder / "failures").write_text("alloc 3\nmalloc 4\n")
        self.assertIn("failures has a mistake in failure 2",
                      self.pathsmith("replay", folder, expect=2).stderr)

    def test_a_finding_is_not_mended_because_its_call_no_longer_fails(self):
        def run(out, *options):
            return self.report("run", *OPTIONS, "--stdin", 1, "-o", out, *options, "--",
                               "./program")

        def verdict(out, *options):
            return run(out, "-i", "first", *options)["earlier_findings"][0]["mended"]

        self.compile(GROWTH)
        run("first", "--fail", "alloc")
        self.assertIsNone(verdict("plain"))
        self.compile(GROWTH.replace("(void) {", "(void) { free(malloc(1));"))
        self.assertIs(verdict("moved", "--fail", "alloc"), False)
        self.compile(GROWTH.replace("free(*buffer); ", ""))
        self.assertTrue(verdict("mended", "--fail", "alloc"))
        run("later", "-i", "mended")
        self.assertEqual([path.read_text() for path in self.dir.glob("later/mended/*/failures")],
                         ["alloc 3\n"])

    def test_each_caller_of_a_wrapper_fails_and_giving_up_at_once_is_no_finding(self):
        program = self.compile(CONTEXTS, "-fsanitize=address,fuzzer")
        report = self.report("run", *OPTIONS, "--stdin", 1, "--fail", "alloc", "--", program)
        self.assertEqual(sorted((each["kind"], each["function"], len(each["failed_calls"]))
                                for each in report["findings"]),
                         [("crash", "keeps_count", 1), ("crash", "retries", 4), ("leak", "get", 1)])
        self.assertEqual(set(self.statuses()), {0, 3, 134})
        self.assertEqual(len(report["given_up"]), 2)
        plain = self.compile(CONTEXTS, BIN.parent / "lib/pathsmith/libpathsmith.a", cc="gcc")
        self.assertEqual(self.statuses("--", plain), self.statuses())

    def test_input_and_output_fail_in_each_way_and_a_suite_replays_them(self):
        program = self.compile(COPY)
        plain = self.compile(COPY, "-O2", "-D_FORTIFY_SOURCE=2", cc="gcc")
        finding, = self.report("run", *OPTIONS, "--file", 4, "--fail", "io", "--", program, "@@",
                               expect=1)["findings"]
        self.assertEqual([(call["function"], call["error"]) for call in finding["failed_calls"]],
                         [("write", "short")])
        self.assertIn("`put == got' failed: 1 and 2", finding["detail"])
        self.assertEqual(set(self.statuses()), {0, 10, 11, 20, 21, 30, 40, 50})
        self.pathsmith("export", "pathsmith-out", "--format", "suite", "suite")
        self.assertIn("8 of 8 tests passed", self.call("sh", "suite/run.sh", plain).stdout)

    def test_new_throws_under_any_strategy(self):
        source = self.write("new.cc", """
            #include <new>
            int main() {
                int *kept = new int;
                try { delete new int; } catch (std::bad_alloc &) { delete kept; return 7; }
                delete kept;
                return kept == nullptr ? 1 : 0;
            }""")
        self.call(BIN / "pathsmith-c++", "-Wno-unused-value", source, "-o", "program")
        report = self.report("run", "-s", "dfs", "-n", 10, "--fail", "alloc", "--", "./program")
        self.assertEqual(report["findings"], [])
        self.assertGreater(report["stages"]["failures"]["executions"], 1)
        self.write("test/failures", "alloc 2")
        self.call("g++", source, "-o", "plain")
        for program in "./program", "./plain":
            self.assertEqual(self.report("replay", "test", "--", program)["runs"][0]["status"], 7)

    def test_unit_writes_tests_of_error_paths_in_plain_c(self):
        self.write("box.h", "int *box_new(void); void box_free(int *box);")
        self.write("box.c", """#include <stdlib.h>
            int *box_new(void) { int *box = malloc(4); if (box) *box = 1; return box; }
            void box_free(int *box) { free(box); }""")
        unit = self.report("unit", "--seed", 1, "-j", 1, "-n", 30, "--fail", "alloc", "box.h", "--",
                           "box.c")["unit"]
        text = (self.dir / unit["file"]).read_text()
        self.assertIn('fail_calls("alloc 1");\n    CHECK(box_new() == NULL);', text)
        self.call("gcc", "-Wall", "-Wextra", "-Werror", "-fsanitize=address", unit["file"], "box.c")
        self.assertEqual((unit["gaps"], self.call("./a.out").stdout.count("\nok ")),
                         ([], unit["tests"]))
