"""Checks, counterexamples by name and value, and main loops."""

from campaigns import CampaignCase
from support import BIN, ROOT

OPTIONS = ["--seed", 1, "-j", 1, "-n", 400]

CHECKS = """
#include <pathsmith.h>
int main(int argc, char **argv) {
    volatile unsigned reg;
    size_t size = 1;
    PATHSMITH_SYMBOLIC(reg);
    PATHSMITH_CHECK_EQ(size++, 1);
    PATHSMITH_CHECK(argc != 2);
    PATHSMITH_CHECK_GE(2 - argc, argc == 3 ? 0 : -9);
    PATHSMITH_CHECK_LT(argc == 4 ? 0.25 : 0.0, 0.125);
    PATHSMITH_CHECK_STREQ(argc == 5 ? argv[1] : "%s", "%s");
    return (int)size + (int)reg;
}
"""

TYPES = """
#include <pathsmith.h>
#include <stdbool.h>
typedef enum { IDLE, BUSY = 7 } mode;
struct packet { mode state; short offset; unsigned low:3; signed high:5; char tag[4]; float gain; };
int main(void) {
    struct packet packet;
    bool urgent;
    int samples[3][2];
    PATHSMITH_SYMBOLIC(packet);
    PATHSMITH_SYMBOLIC(urgent);
    pathsmith_symbolic(&samples[0], sizeof **samples);
    PATHSMITH_SYMBOLIC(samples);
    if (packet.state == BUSY && packet.offset == -2 && packet.low == 5 && packet.high == -3 &&
        packet.tag[0] == 'o' && packet.gain == 0.5f && urgent && samples[1][0] < -99)
        PATHSMITH_CHECK_GT(samples[1][0], 0);
}"""

LOOP = """
#include <pathsmith.h>
int main(void) {
    for (int state = 0;;) {
        volatile unsigned char byte;
        PATHSMITH_SYMBOLIC(byte);
        state = byte == (unsigned char)"\\x7e\\x01\\xa5\\x5a"[state] ? state + 1 : 0;
        PATHSMITH_CHECK(state < 4);
    }
}"""


def values_of(finding):
    return [(each["name"], each["type"], each["value"]) for each in finding["variables"]]


class Properties(CampaignCase):
    def test_a_check_prints_both_values_with_any_compiler(self):
        source = self.write("checks.c", CHECKS)
        for compiler in ["gcc", "-std=c99"], ["clang"], ["g++", "-xc++"], [BIN / "pathsmith-cc"]:
            self.call(*compiler, "-Wall", "-Wextra", "-pedantic", "-Wconversion", "-Werror",
                      "-Wformat=2", "-DNDEBUG", "-I", ROOT / "include", source)
            self.call("./a.out", expect=2)
            for count, said in ((1, "checks.c:8: Check `argc != 2' failed\n"), (2, ": -1 and 0\n"),
                                (3, ": 0.25 and 0.125\n"), (4, ': "x" and "%s"\n')):
                self.assertIn(said, self.call("./a.out", *"x" * count, expect=-6).stderr)

    def test_a_counterexample_has_the_fewest_operations(self):
        program = self.compile(ROOT / "examples/properties/model.c")
        finding, = self.report("run", *OPTIONS, "--variables", 200, "--", program)["findings"]
        self.assertIn("Check `value == model[taken++]' failed", finding["detail"])
        self.assertEqual([value for name, _, value in values_of(finding) if name == "operation"],
                         ["PUT", "GET", "FLUSH", "PUT", "GET"])
        self.assertIn("    operation: enum operation = FLUSH\n",
                      self.pathsmith("show", finding["test"]).stdout)

    def test_the_other_examples_find_their_faults(self):
        for name, said in ("round_trip", "0 and -2147483648"), ("stubs", "celsius"):
            program = self.compile(ROOT / f"examples/properties/{name}.c", "-Wl,--wrap=time")
            finding, = self.report("run", *OPTIONS, "--variables", 32, "-o", name, "--",
                                   program)["findings"]
            self.assertIn(said, finding["detail"])

    def test_values_have_fields_enumerators_and_signs(self):
        finding, = self.report("run", *OPTIONS, "--", self.compile(TYPES))["findings"]
        self.assertEqual(values_of(finding)[:3], [
            ("packet", "struct packet",
             '{.state = BUSY, .offset = -2, .low = 5, .high = -3, .tag = "o", .gain = 0.5}'),
            ("urgent", "_Bool", "true"), ("bytes at program.c:12", None, "0")])
        self.assertRegex(" ".join(values_of(finding)[3]),
                         r"samples int\[3\]\[2\] \{\{0\}, \{-\d+\}\}")

    def test_a_main_loop_ends_with_its_variables_on_any_build(self):
        program, plain = self.compile(LOOP, "-Werror"), self.compile(LOOP, cc="gcc")
        self.assert_refused("run", "--variables", 1 << 21, "--", program, naming=["at most"])
        finding, = self.report("run", *OPTIONS, "--variables", 64, "--", program)["findings"]
        self.assertEqual([value for *_, value in values_of(finding)], ["126", "1", "165", "90"])
        for build in program, plain:
            replayed = self.report("replay", "pathsmith-out/tests", "--", build)
            self.assertEqual(replayed["failures"], 0)
        self.pathsmith("export", "pathsmith-out", "--format", "suite", "suite")
        self.call("sh", "suite/run.sh", plain)
