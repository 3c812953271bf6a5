"""When Pathsmith says that every path has been run, that is true."""

import os

from campaigns import CampaignCase
from small_programs import REFERENCE, Program

# For a longer search: SMALL_PROGRAMS=500 python3 -m unittest test_completeness.SmallPrograms
COUNT = int(os.environ.get("SMALL_PROGRAMS", 10))
FIRST = int(os.environ.get("FIRST_SMALL_PROGRAM", 0))

HEADERS = "".join(f"#include <{name}.h>\n" for name in (
    "fcntl", "pthread", "search", "setjmp", "stdarg", "stdint", "stdio", "stdlib", "string", "time",
    "unistd", "pathsmith"))


def main_of(body, before=""):
    """A program that has four bytes of input in `x`."""
    return (f"{HEADERS}{before}\nint main(int argc, char **argv) {{\n"
            f"uint32_t x; if (read(0, &x, 4) != 4) return 0;\n{body}\nreturn 0; }}\n")


class SmallPrograms(CampaignCase):
    def claims(self, seed, hazards):
        """Whether completeness is claimed. If so, gcc's build has no other branches or crashes."""
        program = Program(seed, hazards)
        source = self.write("program.c", program.text)
        self.compile(source, "-w", "-lm")
        name = "arg1" if program.reads_argument else "stdin"
        options = (["--", "./program", f"@arg:{program.size}"] if program.reads_argument else
                   ["--stdin", program.size, "--", "./program"])
        out = self.dir / f"out-{seed}"
        report = self.report("run", "--seed", seed, "-n", 1200 if hazards else 4000, "-o", out,
                             *options)
        if not report["exhausted"]:
            return False
        self.compile(source, "-w", "-DREFERENCE", "-fwrapv", "-fno-builtin", "reference.o", "-lm",
                     cc="gcc")
        everything = self.call("./plain", program.size).stdout.splitlines()
        inputs = [path.read_bytes().hex() for path in out.rglob(name)]
        self.assertEqual(self.call("./plain", 0, *inputs).stdout.splitlines(), everything,
                         program.text)
        self.assertEqual({"crash " + finding["location"].split(":")[1]
                          for finding in report["findings"]},
                         {line for line in everything if "crash" in line}, program.text)
        return True

    def count_claims(self, hazards):
        self.call("gcc", "-O1", "-c", self.write("reference.c", REFERENCE))
        count = 0
        for seed in range(FIRST, FIRST + COUNT):
            with self.subTest(seed=seed):
                count += self.claims(seed, hazards)
        return count

    def test_plain_programs_are_complete(self):
        self.assertGreaterEqual(self.count_claims(hazards=False), 0.9 * COUNT)

    def test_no_hazard_makes_the_claim_wrong(self):
        self.assertIn(self.count_claims(hazards=True), range(1, COUNT))


# A part of the reason that is given, the body of main, and what stands before it.
UNFOLLOWED = [
    ("malloc", "if (x * 24 - 1 < 4096) memset(malloc(x * 24), 0, 24);", ""),
    ("variable length", "if (x < 1u << 30) { volatile char a[x + 1]; a[x] = 0; }", ""),
    ("clock", "if (time(NULL) > 1767225600 && x == 7) abort();", ""),
    ("process id", "if (getpid() % 2 == 0 && x == 7) abort();", ""),
    ("random", "if (arc4random() % 9999 == 1 && x == 7) abort();", ""),
    ("threads", "pthread_t t; pthread_create(&t, 0, idle, 0); pthread_join(t, 0);",
     "static void *idle(void *p) { return p; }"),
    ("inline assembly", 'uint32_t a, d; __asm__ volatile("rdtsc" : "=a"(a), "=d"(d));', ""),
    ("getuid at", "if (getuid() == 4242 && x == 7) abort();", ""),
    ("not opened", 'if (fopen("settings", "r") && x == 7) abort();', ""),
    ("a copy of the input", 'FILE *f = fopen("t", "w+"); fwrite(&x, 4, 1, f); rewind(f);'
     "if (fread(&x, 4, 1, f) && x == 7) abort();", ""),
    ("another file", 'FILE *f = fopen("t", "w+"); fwrite(&x, 2, 1, f); rewind(f);'
     "if (fread(&x, 2, 1, f) && x == 7) abort();", ""),
    ("printf at", 'if (printf("%u", x) == 3) abort();', ""),
    ("printf at", "char format[5] = {0}; memcpy(format, &x, 4); printf(format);", ""),
    ("lfind at", "size_t n = 1; lfind(&n, &n, &n, 8, same);",
     "static int same(const void *a, const void *b) { return 0; }"),
    ("peek at", "seen = x; peek();",
     "static uint32_t seen; PATHSMITH_SKIP void peek(void) { if (seen == 0x51ab) abort(); }"),
    ("outside its array", "char s[5] = {0}, name[4]; memcpy(s, &x, 4); strcpy(name, s);", ""),
    ("outside its array", "char name[4]; fill(name, x == 7 ? 5 : 4);",
     "static void fill(char *p, int n) { while (n--) *p++ = 1; }"),
    ("outside its array", 'if (x == 7) strcpy(name, argv[0] + 5);', "char name[4], rest[32];"),
    ("outside its array", "for (int i = 0; i < (x == 7 ? 5 : 4); i++) name[i] = 1;",
     "char name[4], rest[32];"),
    ("outside its array", "char *p = malloc(5); if (x == 7) return p[5];", ""),
    ("printf at", 'int n; printf("%u%n", x, &n); if (n == 3) abort();', ""),
    ("printf at", 'if (printf("%lc", x) < 0) abort();', ""),
    ("string that is printed", 'printf("%.*s", x == 7, (char *)8);', ""),
    ("struct or a variable", 'char s[] = "a,b", *p = s + 2 * (x == 7); strsep(&p, ",");', ""),
    ("struct or a variable", "nanosleep(&(struct timespec){0, -(x == 7)}, NULL);", ""),
    ("struct or a variable", 'optind = 1 + (x == 7); getopt(argc, argv, "a");', ""),
    ("on_exit at", "on_exit(last, NULL); exit(x == 7);",
     "static void last(int status, void *p) { if (status) abort(); }"),
    ("setvbuf at", 'static char b[999]; setvbuf(stdout, b, _IOFBF, 999); printf("%x", x);', ""),
    ("lseek", "getchar(); if (lseek(0, 0, SEEK_CUR) == 4) abort();", ""),
    ("freed", "char *p = malloc(50); free(p); if (x == 7) return p[30];", ""),
]

FOLLOWED = [
    ('if (x % 4 == 1) printf("%s %u\\n", names[x >> 30], x);',
     'static const char *names[] = {"a", "b", "c", "d"};'),
    ('if (x == 7) die("%s %u", "seven", x);',
     "static void die(const char *f, ...) { va_list l; va_start(l, f); vfprintf(stderr, f, l);"
     "exit(1); }"),
    ("if (x == 7) _exit(3);", ""),
    ('if (!access("/dev/null", R_OK) && x == 7) printf("%5.*s%%n", x, *argv);', ""),
    ("if (!setjmp(back) && x == 7) longjmp(back, 1);", "static jmp_buf back;"),
    ('srand(1); if (rand() % 2 && x == 7 && !getenv("NOTHING")) return puts("") < 0;', ""),
    ("char *p = realloc(strdup(argv[0]), 900); p[899] = x; if (p[899] == 7) puts(p); free(p);", ""),
    ("char rest[64]; ssize_t n = read(0, rest, 64); if (n > 0 && *rest == 7) write(1, rest, n);",
     ""),
]


class Claims(CampaignCase):
    def search(self, *options, arguments=(), executions=1000):
        self.runs = getattr(self, "runs", 0) + 1
        return self.report("run", "--seed", 1, "-n", executions, "-o", self.runs, *options, "--",
                           "./program", *arguments)

    def test_what_is_not_followed_is_named(self):
        for reason, body, before in UNFOLLOWED:
            with self.subTest(body):
                self.compile(main_of(body, before), "-w", "-pthread")
                report = self.search("--stdin", 4, executions=400)
                self.assertFalse(report["exhausted"])
                self.assertIn(reason, report["unfollowed"][0]["site"])

    def test_ordinary_uses_of_libc_keep_the_claim(self):
        for body, before in FOLLOWED:
            with self.subTest(body):
                self.compile(main_of(body, before), "-w")
                report = self.search("--stdin", 64)
                self.assertEqual((report["exhausted"], report["unfollowed"]), (True, []))

    def test_the_summary_states_the_assumptions_or_the_obstacle(self):
        self.compile(main_of("if (x == 7 && argc > 1) time(NULL);"))
        self.assertIn("That assumes", self.pathsmith("run", "--stdin", 4, "--", "./program").stdout)
        summary = self.pathsmith("run", "--stdin", 4, "-o", "b", "--", "./program", "a").stdout
        self.assertIn("not followed: the clock", summary)

    def test_a_task_that_assumes_by_abort_is_complete(self):
        self.compile("""int __VERIFIER_nondet_int(void); void abort(void); void reach_error(void) {}
            int main(void) {
                int x = __VERIFIER_nondet_int();
                if (x < 0) abort();
                if (x < -5) reach_error(); }""")
        report = self.search()
        self.assertEqual((report["exhausted"], report["findings"]), (True, []))

    def test_an_overflow_of_a_local_array_is_a_finding(self):
        for flags in [], ["-fsanitize=address"]:
            self.compile(HEADERS + "int main(void) { char name[8];"
                         "return !fread(name, 1, 9, stdin); }", "-w", *flags)
            [finding] = self.search("--stdin", 16)["findings"]
            self.assertRegex(finding["heading"], "stack.buffer.overflow")
            self.assertEqual((self.dir / finding["test"] / "stdin").stat().st_size, 9)

    def test_an_exec_ends_the_claim(self):
        self.compile(main_of('if (x == 7) execl("/bin/true", "true", NULL);'))
        self.assertFalse(self.search("--stdin", 4)["exhausted"])

    def test_two_files_that_are_always_equal_end_it(self):
        self.compile(HEADERS + """int main(int argc, char **argv) {
            return getc(fopen(argv[1], "r")) == getc(fopen(argv[argc - 1], "r")) ? 0 : 1; }""")
        self.assertTrue(self.search("--file", 2, arguments=["@@"])["exhausted"])
        self.assertFalse(self.search("--file", 2, arguments=["@@", "@@"])["exhausted"])

    def test_a_caller_that_is_not_instrumented_ends_it(self):
        caller = self.write("caller.c", "int next(void); int main(void) { return next() == 9; }")
        self.call("gcc", "-c", caller)
        self.compile("#include <stdio.h>\nint next(void) { int c = getchar();"
                     "return c < 0 ? 0 : c; }", "caller.o")
        self.assertFalse(self.search("--stdin", 2)["exhausted"])

    def test_each_length_of_a_short_read_is_run(self):
        self.compile(HEADERS + """int main(void) {
            char s[32]; memset(s, '-', 32);
            ssize_t n = read(0, s, 32);
            if (s[4] == 'x' && s[5] == '-' && n == 5) abort(); }""")
        self.write("seed", "a")
        report = self.search("--stdin", 31, "-i", "seed", "--without", "mutation")
        self.assertEqual((report["exhausted"], len(report["findings"])), (True, 1))

    def test_binary_numbers_are_read_where_libc_takes_them(self):
        """glibc has them from 2.38 on, under a name of their own. This stands in for that."""
        self.compile("""#include <stdlib.h>
            long __isoc23_strtol(const char *s, char **end, int base) {
                int is_binary = base % 2 == base / 3 && s[0] == '0' && (s[1] | 32) == 'b' &&
                                (s[2] | 1) == '1';
                return is_binary ? strtol(s + 2, end, 2) : strtol(s, end, base); }""",
                     "-shared", "-fPIC", cc="gcc", name="libnewer.so")
        self.compile("""long __isoc23_strtol(const char *, char **, int); void abort(void);
            int main(int argc, char **argv) {
                if (argv[1][0] == '0' && argv[1][1] > '9' && (argv[1][1] | 32) != 'x' &&
                    __isoc23_strtol(argv[1], 0, 0) == 45) abort(); }""", self.dir / "libnewer.so")
        [finding] = self.search("--without", "mutation", arguments=["@arg:8"])["findings"]
        self.assertEqual((self.dir / finding["test"] / "arg1").read_text().lower(), "0b101101")
