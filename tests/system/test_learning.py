"""learn and compare, on a real program."""

import csv
import json
import statistics

from campaigns import CampaignCase

SMALL = ["--stdin", 10, "-n", 60, "--seed", 3]
ROUNDS = ["--algorithm", "paper", "--samples", 8, "--top", 3, "--checks", 2, "--rounds", 2]


class Learn(CampaignCase):
    def test_any_number_of_workers_gives_the_same(self):
        program = self.machine()
        one, two = (self.report("learn", *SMALL, *ROUNDS, "-j", jobs, "-o", f"j{jobs}", "--",
                                program) for jobs in (1, 2))
        self.assertEqual((one["rounds"], one["trials"], one["executions"]), (2, 28, 28 * 60))
        self.assertEqual(self.figures(one), self.figures(two))
        self.assertEqual(self.weights("j1"), self.weights("j2"))
        self.assertEqual(self.kept("j1"), self.kept("j2"))
        self.assertEqual(len(self.weights("j1")), 40)
        again = self.report("run", *SMALL, "--heuristic", one["heuristic"], "--", program)
        self.assertEqual(again["strategy"], "learned")

    def test_evolution_is_the_default_and_repeats(self):
        program = self.machine()
        one, two = (self.report("learn", *SMALL, "--samples", 6, "--checks", 2, "--rounds", 3, "-j",
                                jobs, "-o", f"j{jobs}", "--", program) for jobs in (1, 2))
        self.assertEqual((one["algorithm"], one["rounds"], one["trials"]), ("evolve", 3, 33))
        self.assertEqual([row["checks"] for row in one["history"]], [0, 0, 2])
        self.assertEqual(self.figures(one), self.figures(two))
        self.assertEqual(self.weights("j1"), self.weights("j2"))

    def test_random_sampling_of_static_features(self):
        report = self.report("learn", *SMALL, *ROUNDS[2:], "--algorithm", "random", "--features",
                             "static", "--", self.machine())
        weights = list(self.weights("pathsmith-out").values())
        self.assertTrue(all(weights[:12]) and not any(weights[12:]))
        scores = self.query("pathsmith-out",
                            "SELECT covered FROM trials WHERE phase = 'find' AND round = 2")
        self.assertEqual(report["history"][1]["distribution"]["median"],
                         statistics.median(score for score, in scores))

    def test_a_time_limit_scales_the_rounds(self):
        report = self.report("learn", *SMALL, "--algorithm", "paper", "-t", "2s", "-j", 2, "--",
                             self.machine())
        self.assertLess(report["history"][0]["samples"], 1000)
        self.assertEqual(report["best_mean"], max(row["best_mean"] for row in report["history"]))


# No model of libc follows the comparison, and the word is no constant. Only a token can give it.
PASSWORD = """#define _GNU_SOURCE
#include <stdio.h>
#include <string.h>
int main(void) {
    char text[9] = {0}, word[] = "Npdm";
    for (int i = 0; i < 4; i++) word[i]++;
    if (fread(text, 1, 8, stdin) == 8 && strverscmp(text + 4, word) == 0) return 1;
    if (text[5] == '?') return 2;
}"""
TOKEN = b"xxxxOqen".hex()
TELLING = json.dumps({"format": 2, "weights": {}, "model": {"rows": {}, "tokens": [TOKEN]}})
BRIEF = ["--samples", 2, "--rounds", 2, "--checks", 8, "--seed", 3]


class Gain(CampaignCase):
    def test_it_is_that_of_the_printed_command_over_plain_run(self):
        program = self.compile(PASSWORD)
        self.write("my seeds/one", "xxxxxxxx")
        self.write("start.json", TELLING)
        setup = ["--stdin=8", "-i", "my seeds", "--", program, "it's", "a\n'b"]
        said = self.pathsmith("learn", *BRIEF, "-n", 100, "--heuristic", "start.json", "-o", "out/",
                              "-j2", *setup).stdout
        self.assertRegex(said, r"Gain over plain `run`: \+[\d.]+% \(95% confidence: \+")
        command = self.call("bash", "-c", "printf '%s\\0' " + said.splitlines()[-1]).stdout
        command = command.split("\0")[:-1]
        self.assertEqual(command, ["pathsmith", "run", "-s", "auto", "--heuristic", command[5],
                                   "-o", "out-run", "-n", "100", *map(str, setup)])
        learned = json.loads((self.dir / command[5]).read_text())
        self.assertGreater(set(learned["model"]["tokens"]), {TOKEN})
        means = [self.report("compare", "-s", "auto", "--trials", 8, "-n", 100, "--seed", 3,
                             "-o", f"with{len(more)}", *more, *setup)["strategies"]["auto"]["mean"]
                 for more in ([], command[4:6])]
        gain = learned["learned"]["gain"]
        self.assertEqual([gain["plain_mean"], gain["learned_mean"]], means)
        self.assertEqual(self.report(*command[1:2], "--seed", 3, *command[2:])["strategy"], "auto")
        self.assertIn("Gain over plain", self.pathsmith("show", command[5]).stdout)

    def test_the_strategy_learned_has_the_tokens_too(self):
        self.write("seed", "xxxxxxxx")
        setup, covered = ["-n", 200, "--stdin", 8, "-i", "seed", "--", self.compile(PASSWORD)], []
        for tokens in ([], [TOKEN]):
            self.write("heuristic.json", json.dumps({"format": 2, "weights": {}, "habits": {
                "mutate": 1, "impatience": 1}, "model": {"rows": {}, "tokens": tokens}}))
            covered.append(self.report("run", "--heuristic", "heuristic.json", "--seed", 1, "-o",
                                       f"out{len(tokens)}", *setup)["branches_covered"])
        self.assertEqual(covered, [7, 8])

    def test_where_there_is_none_plain_run_is_advised(self):
        program = self.compile("#include <stdio.h>\nint main() { if (getchar() == 7) return 1; }")
        report = self.report("learn", *BRIEF, "-n", 10, "--stdin", 1, "--", program)
        self.assertEqual((report["gain"]["shown"], report["gain"]["plain_mean"]), (False, 2))
        self.assertNotIn("--heuristic", report["run_command"])

    def test_plain_run_has_what_it_would_inherit(self):
        setup = ["-n", 100, "--stdin", 8, "--", self.compile(PASSWORD)]
        self.write("seed", "xxxxxxxx")
        self.report("run", "-o", "earlier", "-i", "seed", "--seed", 1, *setup)
        self.write("earlier/heuristic.json", TELLING)
        gain = self.report("learn", *BRIEF, "-i", "earlier", "-i", "seed", *setup)["gain"]
        self.assertGreater(gain["plain_mean"], 7)  # The eighth branch needs the token.
        self.assertFalse(gain["shown"])

    def test_a_resume_loses_neither_the_model_nor_a_round(self):
        def learn(*options):
            return self.report("learn", "--stdin", 10, "-n", 30, "--checks", 2, "--samples", 2,
                               "--resume", "-o", "out", *options, "--", program)

        program, file = self.machine(), self.dir / "out/heuristic.json"
        learn("--rounds", 2, "-t", "3s")
        self.assertEqual(self.query("out", "SELECT DISTINCT budget FROM trials"
                                    " WHERE phase = 'model'"), [(0,)])
        heuristic = json.loads(file.read_text())
        heuristic["model"]["tokens"] = [TOKEN]
        file.write_text(json.dumps(heuristic))
        gain, stored = learn("--rounds", 3)["gain"], file.read_text()
        self.assertEqual((gain["trial_executions"], json.loads(stored)["model"]["tokens"]),
                         (30, [TOKEN]))
        fewer = learn("--rounds", 1)
        self.assertEqual((fewer["rounds"], fewer["gain"], file.read_text()), (3, gain, stored))


class Compare(CampaignCase):
    def test_all_strategies_meet_the_same_seeds(self):
        program = self.machine()
        one, two = (self.report("compare", *SMALL, "--trials", 3, "-j", jobs, "-o", f"j{jobs}",
                                "--", program) for jobs in (1, 2))
        self.assertEqual(self.figures(one), self.figures(two))
        self.assertEqual(self.query("j1", "SELECT count(*) FROM trials GROUP BY seed"), [(7,)] * 3)
        with open(self.dir / one["csv"], newline="") as table:
            rows = {row["strategy"]: row for row in csv.DictReader(table)}
        self.assertEqual(list(rows), list(one["strategies"]))
        for name, standing in one["strategies"].items():
            coverage = standing["coverage"]
            self.assertAlmostEqual(standing["mean"], statistics.mean(coverage))
            self.assertAlmostEqual(standing["stddev"], statistics.stdev(coverage))
            self.assertEqual(standing["max"], max(coverage))
            self.assertGreaterEqual(standing["union"], standing["max"])
            self.assertEqual(standing["p_value"] is None, name == "learned")
            self.assertEqual([int(rows[name][f"trial_{n}"]) for n in (1, 2, 3)], coverage)

    def test_counts_the_trials_that_meet_a_finding(self):
        self.write("crash", "!!")
        table = self.pathsmith("compare", *SMALL, "-i", "crash", "-s", "dfs,learned", "-s", "cgs",
                               "--trials", 2, "--", self.machine(), expect=1).stdout
        self.assertIn("trials that met it: dfs 2, learned 2, cgs 2", table)

    def test_time_is_shared_equally(self):
        report = self.report("compare", "--stdin", 10, "-t", "1.5s", "-j", 2, "-s", "dfs,cfds",
                             "--trials", 2, "--", self.machine())
        self.assertIsNone(report["trial_executions"])
        self.assertLess(report["trial_seconds"], 1.5 / 2)
