"""learn and compare, on a real program."""

import csv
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
        self.assertEqual((one["algorithm"], one["rounds"], one["trials"]), ("evolve", 3, 24))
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
