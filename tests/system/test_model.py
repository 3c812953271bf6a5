"""What `auto` learns is saved, explained, and of use to the next campaign and the next release."""

import json

from support import Case

# `hide` keeps the solver out. A mutant meets each byte of the word by luck, one after another.
SOURCE = """#include <pathsmith.h>
#include <stdint.h>
#include <stdlib.h>
PATHSMITH_SKIP static unsigned hide(unsigned value) { return value; }
static volatile int sink;
%s
static void header(const uint8_t *p) {
    if (hide(p[4]) == 0x91) if (hide(p[5]) == 0xa7) if (hide(p[6]) == 0xc3) sink++; }
static void body(const uint8_t *p) {
    for (int i = 8; i < 16; i++) switch (p[i]) { case 'a': sink++; break; case 'b': sink--; }
    if (p[8] == 'q' && p[9] == 'r') sink += 2; }
int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    if (size == 16) header(data), body(data);
    return 0; }
"""
ADDED = "int added(int x) { return x > 3 ? x : x < 0 ? 1 : 2; }"


class Model(Case):
    def setUp(self):
        super().setUp()
        self.program = self.compile(SOURCE % "", "-fsanitize=fuzzer")
        self.write("seed", "HEAD------------")

    def run_into(self, out, *options, executions=600, seed=1):
        return self.report("run", "-s", "auto", "--seed", seed, "-n", executions, "--stdin", 16,
                           "-i", "seed", "-o", out, *options, "--", self.program)

    def saved(self, out):
        return json.loads((self.dir / out / "heuristic.json").read_text())

    def test_it_is_saved_by_name_and_repeats(self):
        self.run_into("one")
        self.run_into("two")
        saved = self.saved("one")
        self.assertEqual(saved, self.saved("two"))
        self.assertEqual(saved["format"], 2)
        self.assertTrue(any(name.endswith("/function/program.c:body")
                            for name in saved["model"]["rows"]))
        self.assertTrue(any("91" in token for token in saved["model"]["tokens"]))
        shown = self.pathsmith("show", "one/heuristic.json").stdout
        self.assertRegex(shown, r"negations of ranked:\n(  x.*\n)*  x[\d.]+ +it aims at a")
        self.assertIn("edits that have gained", shown)

    def test_a_resumed_campaign_that_has_less_to_run_keeps_it(self):
        self.run_into("out")
        before = self.saved("out")
        self.run_into("out", "--resume")
        self.run_into("out", "--resume", executions=10)
        self.assertEqual(self.saved("out"), before)

    def test_without_learning_or_adaptation_nothing_is_learned(self):
        self.assertNotIn("heuristic", self.run_into("none", "--without", "learning"))
        self.run_into("frozen", "--without", "adaptation")
        self.assertNotIn("model", self.saved("frozen"))

    def test_it_speeds_the_next_release_with_no_tests_carried_over(self):
        first = self.run_into("first", executions=12000)
        self.assertEqual(first["branches_covered"], first["branches_total"])
        self.program = self.compile(SOURCE % ADDED, "-fsanitize=fuzzer")
        cold, warm = (sum(self.run_into(f"{name}{seed}", *options, executions=40,
                                        seed=seed)["branches_covered"] for seed in range(2, 6))
                      for name, options in (("cold", ()),
                                            ("warm", ("--heuristic", "first/heuristic.json"))))
        self.assertGreater(warm, cold)

    def test_rows_that_do_not_fit_are_passed_over_and_extreme_ones_do_no_harm(self):
        rows = {"havoc/episode/always": [1e15], "flips/episode/always": [-1e15],
                "ranked/negation/target": [1], "ranked/negation/function/program.c:body": [0.5, 9],
                "gone/episode/always": [1], "odds/style/shifting": [1e15, 0]}
        self.write("odd.json", json.dumps({"weights": {}, "model": {"rows": rows}}))
        self.assertEqual(self.run_into("out", "--heuristic", "odd.json")["executions"], 600)
        self.pathsmith("show", "out/heuristic.json")

    def test_a_damaged_model_is_refused(self):
        for model, cause in (({"rows": {"a/b": [1, "x"]}}, "a/b"), ({"rows": {"a/b": []}}, "a/b"),
                             ({"rows": {"odds/x": [-1, 2]}}, "odds/x"), ([], "rows"),
                             ({"tokens": ["3g"]}, "hexadecimal"), ({"row": {}}, "rows")):
            self.write("bad.json", json.dumps({"weights": {}, "model": model}))
            done = self.pathsmith("run", "--heuristic", "bad.json", "--", self.program, expect=2)
            self.assertRegex(done.stderr, f"bad.json, line 1: .*{cause}")

    def test_a_heuristic_alone_says_which_strategy_it_runs(self):
        self.write("h.json", '{"weights": {}}')
        done = self.pathsmith("run", "--heuristic", "h.json", "-n", 5, "--", self.program)
        self.assertIn("runs the strategy learned; add -s auto", done.stderr)
