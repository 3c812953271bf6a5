"""Output folders and heuristics that version 0.1.0 wrote, in a tree that has moved since, with
their program built again by today's compiler. fixtures/version-1/record says how they were made."""

import contextlib
import json
import shutil
import sqlite3

from campaigns import CampaignCase
from support import BIN, ROOT

FIXTURES = ROOT / "tests/fixtures/version-1"
CAMPAIGNS = ("run", "learn", "compare", "killed")
COMMON = ["--seed", 1, "-j", 1, "--stdin", 5]


class Released(CampaignCase):
    def setUp(self):
        super().setUp()
        shutil.copytree(FIXTURES / "src", self.dir / "src")
        self.source = self.dir / "src/tally.c"
        self.dir /= "build"
        self.write("seed", "12-")
        self.build()
        self.shown = {name: self.unpack(name) for name in CAMPAIGNS}

    def build(self, lucky=13):
        self.call(BIN / "pathsmith-cc", f"-DLUCKY={lucky}", self.source, "-o", "tally")

    def unpack(self, name):
        record = json.loads((FIXTURES / f"{name}.json").read_text())
        for path, text in record["files"].items():
            self.write(f"{name}/{path}", text.encode("latin-1"))
        with contextlib.closing(sqlite3.connect(self.dir / name / "campaign.db")) as database:
            database.executescript((FIXTURES / f"{name}.sql").read_text())
        return record["shown"]

    def resume(self, out, *words):
        """Resumes a campaign, which must keep its inputs and not find the same bugs again."""
        before = {path: content for path, content in self.kept(out).items()
                  if path.startswith("tests")}
        report = self.report(*words, *COMMON, "--resume", "-o", out, "--", "./tally")
        self.assertLessEqual(before.items(), self.kept(out).items())
        self.assertLessEqual({finding["test"] for finding in self.shown[out]["findings"]},
                             {finding["test"] for finding in report["findings"]})
        signals = [finding["signal"] for finding in report["findings"]]
        self.assertEqual(len(signals), len(set(signals)), report["findings"])
        return report

    def test_show_says_what_it_said(self):
        for name, said in self.shown.items():
            with self.subTest(name):
                says = self.report("show", name)
                for key in ("executions", "trials", "tests", "branches_covered", "branches_total",
                            "seed", "command", "solver_queries"):
                    self.assertEqual(says[key], said[key], key)
                for new, old in zip(says["findings"], said["findings"], strict=True):
                    self.assertLessEqual(old.items(), new.items())
        finding = self.report("show", "run/findings/crash-001")["finding"]
        self.assertEqual(finding["signal"], "SIGABRT")

    def test_reports_lack_nothing(self):
        for name, said in self.shown.items():
            with self.subTest(name):
                report = self.report("report", name)
                self.assertEqual(report["warnings"], [])
                self.assertEqual(report["branches_covered"], said["branches_covered"])
                self.assertIn("Adds up digits", (self.dir / name / "report.html").read_text())

    def test_every_export(self):
        choices = self.pathsmith("export", "run", "--format", "?", "x", expect=2).stderr
        formats = choices.split("choose from")[1].split()
        self.assertGreaterEqual(len(formats), 6)
        for name in set(formats) - {"crest", "testcomp"}:  # Those two are for marked variables.
            with self.subTest(name):
                done = self.report("export", "run", "--format", name, f"as-{name}")
                self.assertEqual(done["warnings"], [])
                self.assertGreater(done["count"], 0)
        self.assertIn(f"SF:{self.source}\n", (self.dir / "as-lcov").read_text())
        result = json.loads((self.dir / "as-sarif").read_text())["runs"][0]["results"][0]
        self.assertEqual(result["locations"][0]["physicalLocation"]["artifactLocation"]["uri"],
                         self.source.as_uri())
        self.call("sh", "as-suite/run.sh", "./tally")

    def test_replay(self):
        self.assertEqual(self.report("replay", "run/tests")["tests"], self.shown["run"]["tests"])
        crash = self.report("replay", "run/findings/crash-001", expect=1)
        self.assertEqual(crash["runs"][0]["signal"], "SIGABRT")
        check = self.report("replay", "--check", "run", expect=0)
        self.assertEqual((check["differences"], check["warnings"]), (0, []))

    def test_they_seed_a_new_campaign(self):
        report = self.report("run", *COMMON, "-n", 1, "-i", "learn", "--", "./tally")
        self.assertGreaterEqual(report["branches_covered"], self.shown["learn"]["branches_covered"])
        self.assertEqual(len(report["findings"]), len(self.shown["learn"]["findings"]))

    def test_their_heuristics_load_whole(self):
        for name in ("run", "learn"):
            written = json.loads((self.dir / name / "heuristic.json").read_text())
            shown = self.report("show", f"{name}/heuristic.json")
            for key in ("weights", "habits", "failure_limit"):
                self.assertEqual(shown[key], written[key])

    def test_a_run_resumes_and_is_then_known_exactly(self):
        report = self.resume("run", "run", "-n", 400, "-i", "seed")
        self.assertGreater(report["executions"], self.shown["run"]["executions"])
        self.assertEqual(self.report("report", "run")["warnings"], [])
        self.build(lucky="12+1")
        self.assert_refused("run", *COMMON, "-i", "seed", "--resume", "-o", "run", "--", "./tally",
                            naming=["rebuilt"])

    def test_learning_keeps_its_rounds(self):
        words = ["learn", "--samples", 4, "--checks", 2]
        samples = "SELECT id, covered FROM trials WHERE phase = 'find'"
        before = self.query("learn", samples)
        same = self.resume("learn", *words, "-n", 40, "--rounds", 2)
        self.assertEqual(self.query("learn", samples), before)
        self.assertEqual(same["gain"]["trials_each"], 4)
        self.assertEqual(self.resume("learn", *words, "-n", 40, "--rounds", 3)["rounds"], 3)
        self.assertEqual(self.resume("killed", *words, "-n", 400, "--rounds", 2)["rounds"], 2)

    def test_a_comparison_grows(self):
        report = self.resume("compare", "compare", "-n", 30, "--trials", 3, "-s", "dfs,learned",
                             "--heuristic", "learn/heuristic.json")
        self.assertEqual(report["executions"], self.shown["compare"]["executions"] * 3 // 2)

    def test_other_code_is_refused(self):
        header = self.source.with_suffix(".h")
        for path, old, new, lucky in ((self.source, "return -sum", "return ~sum", 13),
                                      (header, "'c'", "'d'", 13),
                                      (header, "JACKPOT 7", "JACKPOT 44", 13),
                                      (header, "STATUS 3", "STATUS 4", 13),
                                      (header, "", "", 99)):
            with self.subTest(new or lucky):
                text = path.read_text()
                path.write_text(text.replace(old, new))
                self.build(lucky)
                self.assert_refused("run", *COMMON, "-i", "seed", "--resume", "-o", "run", "--",
                                    "./tally", naming=["rebuilt with other code", "-i run"])
                self.assertIn("rebuilt", " ".join(self.report("report", "run")["warnings"]))
                path.write_text(text)
