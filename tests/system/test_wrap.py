"""Stubs that are put in place of libc with the linker's --wrap."""

import targets
from support import BIN

CC = BIN / "pathsmith-cc"
HEADERS = "".join(f"#include <{name}.h>\n"
                  for name in ("pathsmith", "stdio", "stdlib", "string", "time", "unistd"))
MAIN = HEADERS + "int main(void) { if (time(NULL) == 0x7fff1234) abort(); }\n"
STUB = HEADERS + "time_t __wrap_time(time_t *at) { time_t t; PATHSMITH_SYMBOLIC(t); return t; }"


class Wrap(targets.TargetCase):
    def cc(self, line):
        self.call(CC, "-w", *line.split())

    def assert_found(self, flags, *sources, options=()):
        """The program's abort is found, and the input aborts a gcc build of it."""
        self.call(CC, "-w", *sources, flags)
        self.call("gcc", "-w", "-fno-builtin", *sources, flags, "-o", "plain",
                  *self.call(CC, "--print-replay-flags").stdout.split())
        self.assert_aborts(self.find_abort("./a.out", options), "./plain")

    def test_every_spelling_and_linker(self):
        self.write("main.c", MAIN)
        self.write("stub.c", STUB)
        self.write("flags", "--wrap time")
        self.cc("-c main.c stub.c")
        self.call("ar", "rcs", "libstub.a", "stub.o")
        self.cc("-shared -fPIC stub.c -o libshared.so")
        self.cc("-r main.o stub.o -Wl,--wrap=time -o joined.o")
        spellings = ("-Wl,--wrap=time", "-Wl,--wrap,time", "-Wl,-wrap,time", "-Wl,-O1,-wrap=time",
                     "-Wl,--wrap -Wl,time", "-Xlinker --wrap -Xlinker time", "-Wl,@flags",
                     "--for-linker=--wrap=time", "-Wl,--wrap=time,--wrap=read,--wrap=time",
                     "-Wl,--wrap=time -fuse-ld=gold", "-Wl,--wrap=time -static")
        for line in (*(f"main.o stub.o {flags}" for flags in spellings), "joined.o",
                     "main.o -Wl,--wrap=time libstub.a",
                     "main.o -Wl,--wrap=time -L. -lshared -Wl,-rpath,$ORIGIN"):
            with self.subTest(line):
                self.cc(line)
                self.find_abort("./a.out", ())

    def test_a_stub_counts_only_where_it_is_asked_for(self):
        program = self.compile(MAIN + STUB + "char c; __attribute__((constructor)) void f(void) "
                                             "{ PATHSMITH_SYMBOLIC(c); }")
        self.assertEqual(self.report("run", "-n", 20, "--", program)["findings"], [])
        self.write("main.c", MAIN)
        missing = self.call(CC, "main.c", "-Wl,--wrap=time", expect=1)
        self.assertIn("__wrap_time", missing.stderr)

    def test_a_stub_fills_a_buffer(self):
        self.assert_found("-Wl,--wrap=read", self.write("all.c", HEADERS + """
            ssize_t __wrap_read(int fd, void *to, size_t size) {
                pathsmith_symbolic(to, size);
                return size;
            }
            int main(void) {
                unsigned word = 0;
                if (read(7, &word, 4) == 4 && word == 0xC0FFEE42) abort();
            }"""))

    def test_the_real_function_is_still_modelled(self):
        main = self.write("main.c", HEADERS + """
            int main(void) {
                char text[9] = "";
                if (read(5, text, 8) == 8 && !strcmp(text, "#sesame!")) abort();
            }""")
        stubs = self.write("stubs.c", HEADERS + """
            ssize_t __real_read(int, void *, size_t);
            int __real_strcmp(const char *, const char *);
            ssize_t __wrap_read(int fd, void *to, size_t size) { return __real_read(0, to, size); }
            int __wrap_strcmp(const char *a, const char *b) { return __real_strcmp(a, b + 1); }""")
        self.assert_found("-Wl,--wrap=read,--wrap=strcmp", main, stubs, options=("--stdin", 8))

    def test_the_runtimes_own_calls_reach_no_stub(self):
        names = ("malloc", "free", "getenv", "unsetenv", "fgetc", "mallopt", "sigaction", "memcpy")
        stubs = "".join(f"void __wrap_{name}(void) {{ __builtin_trap(); }}\n" for name in names)
        program = self.compile(HEADERS + stubs + """
            int main(void) { if (getc(stdin) == 'a' && getchar() == 'b') abort(); }""",
                               *(f"-Wl,--wrap={name}" for name in names))
        report = self.report("run", "--seed", 1, "-n", 30, "--stdin", 2, "--", program)
        self.assertEqual([finding["signal"] for finding in report["findings"]], ["SIGABRT"])

    def test_a_failing_allocator_is_no_finding(self):
        program = self.compile(HEADERS + """
            void *__real_malloc(size_t);
            void *__wrap_malloc(size_t size) {
                char fails;
                PATHSMITH_SYMBOLIC(fails);
                return fails == 1 ? NULL : __real_malloc(size);
            }
            int main(void) { char *block = malloc(8); if (!block) return 1; free(block); }""",
                               "-Wl,--wrap=malloc")
        report = self.report("run", "--seed", 1, "-n", 30, "--", program)
        self.assertEqual((report["findings"], report["branches_covered"]), ([], 4))

    def test_a_second_name_is_wrapped_by_itself(self):
        self.assert_found("-Wl,--wrap=getc", self.write("all.c", HEADERS + """
            int __wrap_getc(FILE *stream) { return 1000 + fgetc(stream); }
            int main(void) { if (getc(stdin) == 1097 && fgetc(stdin) == 98) abort(); }"""),
                          options=("--stdin", 2))

    def test_a_function_that_only_consumes_gives_its_stub_the_input(self):
        main = self.write("main.c", HEADERS + """
            int main(void) { int fd; PATHSMITH_SYMBOLIC(fd); close(fd); }""")
        stub = self.write("stub.c", HEADERS + """
            int __wrap_close(int fd) { if (fd == 0x1234567) abort(); return 0; }""")
        self.assert_found("-Wl,--wrap=close", main, stub)

    def test_a_stub_from_another_compiler_runs_and_is_named_as_a_loss(self):
        self.write("stub.c", "int __wrap_toupper(int c) { return 4242; }")
        self.call("gcc", "-c", "stub.c")
        self.call("ar", "rcs", "libstub.a", "stub.o")
        program = self.compile(HEADERS + """
            int toupper(int);
            int main(void) { if (toupper(getchar()) == 4242) abort(); }""",
                               "libstub.a", "-Wl,--wrap=toupper")
        report = self.report("run", "--seed", 1, "-n", 5, "--stdin", 1, "--", program, expect=1)
        self.assertEqual([loss["site"] for loss in report["losses"]], ["__wrap_toupper"])

    def test_cmocka(self):
        self.write("unit.c", HEADERS + """
            void *make(int key) { if (key == 0x5eed5eed && time(NULL) == 77) abort();
                                  return malloc(1); }""")
        self.write("test.c", HEADERS + """
            #include <setjmp.h>
            #include <stdarg.h>
            #include <stdint.h>
            #include <cmocka.h>
            void *make(int);
            time_t __wrap_time(time_t *at) { return mock_type(time_t); }
            void *__wrap_malloc(size_t size) { return NULL; }
            static void test(void **state) {
                int key;
                PATHSMITH_SYMBOLIC(key);
                will_return_maybe(__wrap_time, 77);
                assert_null(make(key));
            }
            int main(void) {
                const struct CMUnitTest tests[] = {cmocka_unit_test(test)};
                return cmocka_run_group_tests(tests, NULL, NULL);
            }""")
        self.cc("-c unit.c test.c")
        self.cc("unit.o test.o -lcmocka -Wl,--wrap=time,--wrap=malloc")
        self.call("./a.out")
        self.find_abort("./a.out", ())
