"""Harnesses that were written for other tools run unchanged, and replay on a gcc build."""

import re

import targets
from support import BIN, PROGRAMS

HARNESSES = PROGRAMS / "harnesses"
ECHO = """
    #include <stdint.h>
    #include <stdio.h>
    int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
        return printf("%zu:%.*s;", size, size > 9 ? 9 : (int)size, data), 0;
    }"""


class HarnessCase(targets.TargetCase):
    def compile_plain(self, source, *flags):
        replay = self.call(BIN / "pathsmith-cc", "--print-replay-flags").stdout.split()
        return super().compile_plain(source, *flags, *replay)


class Targets(HarnessCase, folder=HARNESSES):
    pass


class Fuzzer(HarnessCase):
    def test_it_runs_files_or_standard_input_by_itself(self):
        program = self.compile(ECHO, "-fsanitize=fuzzer")
        files = self.write("a", "one"), self.write("b", ""), self.write("c", "x" * 10000)
        self.assertEqual(self.call(program, "-max_len=5", *files).stdout,
                         "3:one;0:;10000:xxxxxxxxx;")
        self.assertEqual(self.call(program, input="piped").stdout, "5:piped;")
        self.assertIn("cannot read missing", self.call(program, "missing", expect=2).stderr)

    def test_it_runs_the_files_of_a_folder(self):
        self.write("corpus/b", "two"), self.write("corpus/a", "one"), self.write("corpus/c/d", "3")
        self.assertEqual(self.call(self.compile(ECHO), "corpus").stdout, "3:one;3:two;1:3;")

    def test_a_main_may_start_the_driver(self):
        self.find_abort(self.compile("""#include <stdlib.h>
            int LLVMFuzzerRunDriver(int *, char ***, int (*)(const int *, size_t));
            static int test(const int *data, size_t size) {
                if (size == 4 && *data == 1234567)
                    abort();
                return 0;
            }
            int main(int argc, char **argv) { return LLVMFuzzerRunDriver(&argc, &argv, test); }"""))

    def test_the_persistent_mode_of_afl_works(self):
        source = self.write("afl.c", """#include <stdlib.h>
            #include <string.h>
            __AFL_FUZZ_INIT();
            int main(void) {
                __AFL_INIT();
                unsigned char *data = __AFL_FUZZ_TESTCASE_BUF;
                while (__AFL_LOOP(1000))
                    if (__AFL_FUZZ_TESTCASE_LEN == 11 && !memcmp(data, "PERSIST", 7))
                        abort();
            }""")
        self.assert_aborts(self.find_abort(self.compile(source)),
                           self.compile_plain(source, "-include", "afl-persistent.h"))

    def test_a_main_in_another_file_wins(self):
        main = self.write("main.c", "int main(void) { return 7; }")
        self.call(self.compile(ECHO, "-fsanitize=fuzzer-no-link", main), expect=7)

    def test_a_program_with_neither_is_told_that_it_lacks_main(self):
        source = self.write("none.c", "int other;")
        self.assertIn("`main'", self.call(BIN / "pathsmith-cc", source, expect=1).stderr)

    def test_a_sanitizer_sees_a_read_past_the_input(self):
        program = self.compile("""
            #include <stddef.h>
            int LLVMFuzzerTestOneInput(const int *data, size_t size) {
                return size == 8 && data[0] == 1234567 ? data[2] : 0;
            }""", "-fsanitize=address,fuzzer")
        replay = self.pathsmith("replay", self.find_abort(program), expect=1)
        self.assertIn("heap-buffer-overflow", replay.stderr)

    def test_the_contract_of_libfuzzer_holds(self):
        program = self.compile("""#include <stdint.h>
            #include <stdlib.h>
            int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
                if (size < 3 || data[0] != 'G' || data[1] != 'O')
                    return -1;
                if (data[2] == 'e')
                    exit(0);
                if (data[2] == 'w')
                    *(uint8_t *)data = 0;
                return data[2] == 'r' ? -1 : 0;
            }""", "-fsanitize=fuzzer")
        report = self.report("run", "--seed", 1, "--stdin", 3, "-n", 60, "-o", "out", "--", program)
        self.assertCountEqual([(one["heading"], one["location"]) for one in report["findings"]],
                              [("exit", "program.c:7"), ("overwrites-const-input", "program.c:9")])
        [test] = self.dir.glob("out/tests/*/stdin")
        self.assertRegex(test.read_bytes(), b"^GO[^ewr]$")
        for finding in report["findings"]:
            self.pathsmith("replay", finding["test"], expect=1)

    def test_a_write_to_the_input_that_mostly_changes_nothing_is_solved_for(self):
        program = self.compile("""#include <stdint.h>
            #include <stddef.h>
            int LLVMFuzzerTestOneInput(uint8_t *data, size_t size) {
                if (size == 4)
                    data[0] ^= *(uint32_t *)data == 0x12345678;
                return 0;
            }""", "-fsanitize=fuzzer")
        [finding] = self.report("run", "--seed", 1, "--stdin", 4, "-n", 20, "--",
                                program)["findings"]
        self.assertEqual(finding["location"], "program.c:5")


class Tasks(HarnessCase):
    def export(self, source):
        report = self.report("run", "--seed", 1, "-n", 40, "-o", "out", "--",
                             self.compile(source, "-w"))
        self.pathsmith("export", "--format", "testcomp", "out", "suite")
        return report["findings"], {path.stem: path.read_text()
                                    for path in self.dir.glob("suite/*-*.xml")}

    def test_abort_only_drops_a_run_and_reach_error_is_the_error(self):
        findings, cases = self.export("""
            void fail(void) { abort(); }
            void reach_error(void) { fail(); }
            int main(void) {
                const int x = __VERIFIER_nondet_int();
                if (x < 2)
                    abort();
                if (x == 4242)
                    reach_error();
                return x == 77 ? *(volatile int *)0 : 0;
            }""")
        self.assertCountEqual([one["function"] for one in findings], ["fail", "main"])
        values = {name: int(re.search("<input>(.*)</", text)[1]) for name, text in cases.items()}
        self.assertGreaterEqual(min(values.values()), 2)
        self.assertEqual([values[name] for name in cases if "coversError" in cases[name]], [4242])

    def test_without_reach_error_abort_is_a_finding_and_a_wide_value_is_one_input(self):
        _, cases = self.export("""
            __int128 __VERIFIER_nondet_int128(void);
            int main(void) {
                if (__VERIFIER_nondet_int128() == -((__int128)3 << 100) - 7)
                    abort();
            }""")
        self.assertEqual(re.findall("<input>(.*)</", cases["crash-001"]), [str(-(3 << 100) - 7)])
        self.assertIn("coversError", cases["crash-001"])


class Assumptions(HarnessCase):
    def test_no_input_breaks_one(self):
        program = self.compile("""
            #include <klee/klee.h>
            int main(void) {
                int digit = klee_range(0, 10, "digit"), other = klee_int("other");
                klee_assume(other == 5);
                klee_assert(digit >= 0 && digit < 10 && other == 5);
                return digit == 7 ? 1 : 0;
            }""")
        report = self.report("run", "--seed", 1, "-n", 50, "--", program)
        self.assertEqual((report["findings"], report["tests"], report["divergences"]), ([], 2, 0))

    def test_klee_tells_a_replay_from_a_campaign(self):
        program = self.compile("""#include <klee/klee.h>
            int main(void) { return klee_int("x") == 5 && !klee_is_replay() ? *(int *)0 : 0; }""")
        [finding] = self.report("run", "-n", 9, "--", program)["findings"]
        self.pathsmith("replay", finding["test"], expect=0)

    def test_a_stub_of_malloc_is_not_called_by_the_runtime(self):
        self.find_abort(self.compile("""static int cell;
            void *malloc(unsigned long size) { return &cell; }
            int main(int argc, char **argv) { return *argv[1] == 'x' && (abort(), 1); }""", "-w"),
                        (), ["@arg:2"])

    def test_a_program_may_define_the_functions_itself(self):
        self.call(self.compile("""
            int __VERIFIER_nondet_int(void) { return 7; }
            int main(void) { return __VERIFIER_nondet_int(); }"""), expect=7)
