"""No fault is hidden or merged with another, and each is named by its real cause."""

import json
import re
import shutil

from campaigns import CampaignCase

HANDLERS = r"""#define _GNU_SOURCE
#include <assert.h>
#include <setjmp.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <ucontext.h>
#include <unistd.h>
static sigjmp_buf back;
static ucontext_t place;
static volatile char *page, *volatile nowhere;
static volatile int has_left;
static void quit(int number) { _exit(70); }
static void leave(int number) { exit(0); }
static void become(int number) { execlp("true", "true", NULL); }
static void jump(int number) { siglongjmp(back, 1); }
static void switch_back(int number) { has_left = 1; setcontext(&place); }
static void mend(int number) { mprotect((void *)page, 1, PROT_WRITE); }
int main(void)
{
    const int c = getchar();
    switch (c) {
    case 'q': signal(SIGSEGV, quit); *nowhere = 1; break; /* SIGSEGV */
    case 'l': signal(SIGABRT, leave); assert(c != 'l'); break; /* SIGABRT */
    case 'b': signal(SIGFPE, become); return c / has_left; /* SIGFPE */
    case 'j': signal(SIGSEGV, jump); if (!sigsetjmp(back, 1)) *nowhere = 1; _exit(3);
    case 's': signal(SIGSEGV, switch_back); getcontext(&place); if (!has_left) *nowhere = 1; break;
    case 'm': signal(SIGSEGV, mend); page = mmap(0, 1, 0, MAP_PRIVATE | MAP_ANON, -1, 0);
        *page = 1; _exit(4);
    case 'v': sigset(SIGSEGV, quit); nowhere[2] = 1; break; /* SIGSEGV */
    case 't': signal(SIGSEGV, jump); if (!sigsetjmp(back, 1)) *nowhere = 1;
        signal(SIGSEGV, quit); nowhere[1] = 1; /* SIGSEGV */
    }
}
"""

MUFFLED = r"""#include <limits.h>
#include <setjmp.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>
static sigjmp_buf back;
static void quit(int number) { _exit(0); }
static void jump(int number) { siglongjmp(back, 1); }
int main(void)
{
    volatile char *block = malloc(4);
    const int c = getchar();
    if (sigsetjmp(back, 1))
        return 0;
    signal(SIGABRT, c == 'j' ? jump : quit);
    if (c == 'q')
        block[4] = 1; /* heap-buffer-overflow */
    if (c == 'j')
        block[5] = 1; /* heap-buffer-overflow */
    if (c == 'u')
        return c + INT_MAX; /* undefined-behavior */
}
"""

# No branch tells the faults apart, so all have the same last branch and the same instruction.
HELPER = r"""#include <stdio.h>
#include <stdlib.h>
static int get(const char *p) { return *p; }
static char *make(void)
{
    return malloc(4);
}
int main(void)
{
    char *live = make(), *dead = make();
    const char *table[] = {live, live + 4, dead, NULL};
    free(dead);
    const int got = get(table[getchar() & 3]);
    free(live);
    return got;
}
"""

ABORTS = """#include <stdio.h>
#include <stdlib.h>
static int *nowhere;
int main(void)
{
    const int c = getchar();
    if (c == 'a')
        abort();
    if (c == 'b')
        abort();
    switch (c) {
    case 'c':
        *nowhere = 1;
        break;
    case 'd':
        *nowhere = 1;
    }
}
"""


def line_of(finding):
    return int(finding["location"].rpartition(":")[2])


def marks(source):
    return [(number, mark[1]) for number, line in enumerate(source.splitlines(), 1)
            if (mark := re.search(r"/\* (\S*) \*/", line))]


class CauseCase(CampaignCase):
    def findings(self, program, seeds, *options, out="out"):
        """Of a run on these inputs, and little more."""
        for number, seed in enumerate(seeds):
            self.write(f"seeds/{number:03}", seed)
        return self.report("run", "--seed", 1, "-j", 1, "--stdin", max(map(len, seeds)), "-n", 1,
                           "-i", "seeds", "-o", out, *options, "--", program,
                           expect=1)["findings"]

    def assert_headed(self, findings, wanted):
        self.assertCountEqual([(line_of(one), one["heading"]) for one in findings], wanted)


class Handlers(CauseCase):
    def test_a_fault_counts_unless_its_handler_recovers(self):
        self.assert_headed(self.findings(self.compile(HANDLERS, "-w"), "qlbjsmvt"), marks(HANDLERS))
        tests = {text for name, text in self.kept("out").items() if name.startswith("tests/")}
        self.assertLessEqual({b"j", b"s", b"m"}, tests)
        self.assertFalse(tests & {b"q", b"l", b"b", b"v", b"t"})
        plain = self.compile(HANDLERS, "-w", cc="gcc")
        self.assertEqual([self.call(plain, input=c, expect=None).returncode for c in "qjsm"],
                         [70, 3, 0, 4])

    def test_a_report_counts_whatever_follows_it(self):
        program = self.compile(MUFFLED, "-w", "-fsanitize=address,undefined")
        self.assert_headed(self.findings(program, "qju"), marks(MUFFLED))


class Grouping(CauseCase):
    def test_faults_at_one_line_of_a_helper_are_apart_and_named(self):
        findings = self.findings(self.compile(HELPER, "-w", "-fsanitize=address"), "0123")
        self.assert_headed(findings, [(3, "heap-buffer-overflow"), (3, "heap-use-after-free"),
                                      (3, "SIGSEGV")])
        self.assertEqual(len({finding["fingerprint"] for finding in findings}), 3)
        self.assertNotIn("SIGABRT", self.pathsmith("show", "out").stdout)
        report = (self.dir / findings[0]["test"] / "sanitizer.txt").read_text()
        self.assertIn("in make program.c:6", report.partition("allocated by")[2])

    def test_a_null_and_a_wild_pointer_are_apart(self):
        program = self.compile("""#include <stdio.h>
            int main(void) { return *(volatile char *)((long)(getchar() & 1) << 40); }""")
        self.assertCountEqual([finding["detail"] for finding in self.findings(program, "01")],
                              ["null pointer", "invalid memory access"])

    def test_two_calls_that_fault_at_one_instruction_of_libc_are_apart(self):
        program = self.compile("""#include <stdio.h>
            #include <string.h>
            int main(void) {
                const char *names[] = {"name", NULL};
                const int c = getchar() & 1;
                const size_t first = strlen(names[c]);
                return first + strlen(names[1 - c]);
            }""")
        self.assertCountEqual(map(line_of, self.findings(program, "01")), [6, 7])

    def test_one_bug_with_many_callers_and_values_is_one_finding(self):
        cases = "".join(f"case '{c}': return get({10 + i});\n" for i, c in enumerate("abcdefgh"))
        program = self.compile("#include <stdio.h>\nint table[4];\n"
                               "int get(int i) { return table[i]; }\n"
                               "int main(void) { switch (getchar()) {" + cases + "} }",
                               "-fsanitize=undefined")
        self.assert_headed(self.findings(program, "abcdefgh"), [(3, "undefined-behavior")])

    def test_faults_in_a_library_that_is_loaded_late_are_placed_there(self):
        self.compile("""#include <stdlib.h>
            void decode(int c) {
                if (c == 'a')
                    abort();
                if (c == 'b')
                    abort();
            }""", "-shared", "-fPIC", name="part.so")
        program = self.compile("""#include <dlfcn.h>
            #include <stdio.h>
            int main(void) {
                if (getchar() == 'P')
                    ((void (*)(int))dlsym(dlopen("./part.so", RTLD_NOW), "decode"))(getchar());
            }""")
        self.write("seed", "xx")
        findings = self.report("run", "--seed", 1, "--stdin", 2, "-n", 30, "-i", "seed", "--",
                               program)["findings"]
        self.assertCountEqual([(finding["function"], finding["location"]) for finding in findings],
                              [("decode", "part.so.c:4"), ("decode", "part.so.c:6")])


class Fingerprints(CauseCase):
    def fingerprints(self, program, out):
        findings = self.findings(program, "abcd", out=out)
        for finding in findings:
            stored = json.loads((self.dir / finding["test"] / "finding.json").read_text())
            self.assertEqual(stored["fingerprint"], finding["fingerprint"])
        return [finding["fingerprint"] for finding in findings]

    def test_they_survive_added_lines_another_folder_and_optimisation(self):
        before = self.fingerprints(self.compile(ABORTS), "before")
        self.assertEqual(len(set(before)), 4)
        added = "/* new */\n" + ABORTS.replace(
            "    if (c == 'a')\n", "    if (c == 'z')\n        abort();\n\n    if (c == 'a')\n"
            "        // why\n").replace("    case 'd':\n", "    case 'd':\n        puts(\"d\");\n")
        moved = self.write("elsewhere/program.c", added.replace("\n", "\r\n"))
        self.assertEqual(self.fingerprints(self.compile(moved, "-O2"), "after")[:4], before)

    def test_without_the_source_they_survive_lines_outside_the_function(self):
        prints = []
        for out, source in (("before", ABORTS), ("after", "\n\n" + ABORTS)):
            program = self.compile(self.write("src/program.c", source))
            shutil.rmtree(self.dir / "src")
            prints.append(self.fingerprints(program, out))
        self.assertEqual((prints[0], len(set(prints[0]))), (prints[1], 4))


class Details(CauseCase):
    def test_an_abort_has_its_message_and_a_refusal_its_size(self):
        program = self.compile("""#include <assert.h>
            #include <klee/klee.h>
            #include <stdio.h>
            #include <stdlib.h>
            int main(void) {
                const int c = getchar();
                char *volatile block = malloc(c == 'm' ? 123456789012 : 8);
                assert(c != 'a' && "no letter");
                klee_assert(c != 'k');
                free(block);
                if (c == 'f')
                    free(block);
            }""")
        details = [one["detail"] for one in self.findings(program, "makf", "--memory", "64M")]
        self.assertRegex(details[0], "123456789012 bytes.*--memory 64M")
        self.assertEqual(details[1], "abort: Assertion `c != 'a' && \"no letter\"' failed")
        self.assertIn("c != 'k'", details[2])
        self.assertIn("second free of a heap block (8 bytes)", details[3])

    def test_a_sanitizer_that_cannot_work_is_refused_by_name(self):
        program = self.compile(ABORTS, "-fsanitize=thread")
        self.assert_refused("run", "--stdin", 1, "--", program, naming=["ThreadSanitizer"])


class Minimising(CauseCase):
    def test_whole_records_are_dropped(self):
        program = self.compile("""#include <stdio.h>
            #include <stdlib.h>
            int main(void) {
                unsigned char r[5];
                int has_seen = 0;
                for (size_t got; (got = fread(r, 1, 5, stdin)); has_seen |= r[0] == 'X')
                    if (got < 5 || r[4] != (r[0] ^ r[1] ^ r[2] ^ r[3]) || r[0] == r[4])
                        return 1;
                if (has_seen)
                    abort();
            }""")
        records = [bytes([tag, 2 + n, 30 + 3 * n, 130 + n]) for n, tag in enumerate(b"abcdXefghij")]
        seed = b"".join(r + bytes([r[0] ^ r[1] ^ r[2] ^ r[3]]) for r in records)
        [finding] = self.findings(program, [seed])
        smallest = (self.dir / finding["test"] / "stdin").read_bytes()
        self.assertEqual((len(smallest), smallest[:1], finding["minimised"]), (5, b"X", True))
