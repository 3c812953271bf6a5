"""The C language: each part in a program whose rare target must be reached, the truth of traces,
what is reported as lost, and how branches are counted."""

import json

import targets
from support import BIN, PROGRAMS, ROOT, Case


class Targets(targets.TargetCase, folder=PROGRAMS / "language"):
    pass


class Expressions(Case):
    def audit(self, source, rounds, expect):
        program = self.compile(source, "-w", "-I", ROOT / "bench", "-lm")
        done = self.call(BIN.parent / "tests/audit", program, rounds, expect=expect)
        return json.loads(done.stdout)

    def test_each_operator_at_each_width_evaluates_to_the_value_seen(self):
        totals = self.audit(PROGRAMS / "operators.c", 1000, expect=0)
        self.assertEqual((totals["wrong_nodes"], totals["wrong_predictions"]), (0, 0))
        self.assertGreater(totals["predictions"], 1000 * 1000)

    def test_the_audit_notices_a_dropped_shadow(self):
        totals = self.audit("""
            #include "audit.h"
            static int value;
            PATHSMITH_SKIP static int hide(void) { return value; }
            int main(void) {
                audit_begin();
                audit_blend(&value, sizeof value);
                audit_observe(hide());
            }""", 50, expect=1)
        self.assertGreater(totals["wrong_predictions"], 0)


class Losses(Case):
    def test_each_kind_is_named_with_its_line(self):
        program = self.compile("""#include <math.h>
            #include <unistd.h>
            typedef int lanes __attribute__((vector_size(16)));
            int main(void) {
                static union { int words[4]; lanes all; } in;
                read(0, &in, sizeof in);
                int word = in.words[0];
                __asm__("not %0" : "+r"(word));
                volatile __m128i sums = _mm_sad_epu8((__m128i)in.all, _mm_setzero_si128());
                volatile __float128 large = in.words[1];
                volatile double wave = j0(in.words[2]);
                volatile double wide = (__int128)in.words[3] << 70;
                __asm__ volatile("" : : "r"(in.words[0]) : "memory");
                void (*volatile release)(void *) = free;
                release(memcpy(malloc(4), in.words, 4));
            }""", "-w", "-lm", "-include", "stdlib.h", "-include", "string.h",
                               "-include", "emmintrin.h")
        report = self.report("run", "-n", 3, "--stdin", 16, "--", program)
        self.assertCountEqual(
            [loss["site"].replace(f"{self.dir}/", "") for loss in report["losses"]],
            ["inline assembly at program.c:8", "vector code at program.c:9",
             "__float128 at program.c:10", "j0 at program.c:11",
             "wide arithmetic at program.c:12"])


class Behaviour(Case):
    def test_locals_outlive_longjmp_as_without_optimisation(self):
        program = self.compile("""
            #include <setjmp.h>
            int main(void) {
                jmp_buf back;
                int count = 1;
                if (setjmp(back))
                    return count;
                count = 7;
                longjmp(back, 1);
            }""")
        self.call(program, expect=7)


class Divergence(Case):
    def test_no_input_is_cut_shorter_than_its_path_needs(self):
        program = self.compile("""
            #include <unistd.h>
            int main(void) {
                char bytes[16], count = 0;
                if (read(0, bytes, sizeof bytes) == sizeof bytes)
                    for (int i = 0; i < 8; i++)
                        if (bytes[i] > 'a')
                            count++;
                return count;
            }""")
        report = self.report("run", "-s", "learned", "--seed", 1, "-n", 200, "--stdin", 32,
                             "--", program)
        self.assertEqual(report["divergences"], 0)

    def test_no_run_sees_the_flags_that_another_gave_its_output(self):
        program = self.compile("""
            #include <fcntl.h>
            #include <stdio.h>
            int main(void) {
                if (!(fcntl(1, F_GETFL) & O_APPEND))
                    fcntl(1, F_SETFL, O_APPEND);
                if (getchar() == 'a')
                    return 1;
            }""")
        report = self.report("run", "-s", "dfs", "-n", 10, "--stdin", 1, "--", program)
        self.assertEqual((report["divergences"], report["branches_covered"]), (0, 3))


class Branches(Case):
    def test_decisions_are_the_sources_own_at_any_optimisation(self):
        decisions = {
            "if (a) b++;": 1,
            "while (a--) b++;": 1,
            "if (a && b || a > 3) b++;": 3,
            "b = a && b;": 2,
            "b = a ? 1 : 2;": 1,
            "b = a < b;": 0,
            "switch (a) { case 1: case 2: b++; case 3: b++; default: b++; }": 3,
            "if (sizeof a == 4) b++;": 0,
        }
        source = "int main(void) {}\n" + "".join(
            f"int f{i}(int a, int b) {{ {code} return b; }}\n" for i, code in enumerate(decisions))
        for build in targets.BUILDS:
            shown = self.report("show", self.compile(source, "-w", *build))
            counts = {function["name"]: function["branches"] for function in shown["functions"]}
            for i, (code, count) in enumerate(decisions.items()):
                self.assertEqual(counts.get(f"f{i}", 0), 2 * count, code)
