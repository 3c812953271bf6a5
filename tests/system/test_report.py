"""The report: its reasons, its lines, what it does without the program, and its advice."""

import re

from reports import ReportCase
from support import PROGRAMS


def marked_lines(source):
    return {number: found[1] for number, line in enumerate(source.read_text().split("\n"), 1)
            if (found := re.search(r"\S +/\* (.+) \*/$", line))}


class Contents(ReportCase):
    def test_each_uncovered_branch_has_its_reason(self):
        source = self.run_with_every_reason()
        figures, data = self.report("report", "pathsmith-out"), self.data()
        uncovered = [(line, side) for line, _, _, _, _, *sides in data["files"][0]["decisions"]
                     for side in sides if side[0] >= 0]
        self.assertEqual({line: data["reasons"][side[0]]["name"] for line, side in uncovered},
                         marked_lines(source))
        self.assertEqual({cause.split()[0] for _, side in uncovered for cause in side[3:]
                          if isinstance(cause, str)}, {"opaque"})
        self.assertEqual(sum(figures["uncovered"].values()),
                         figures["branches_total"] - figures["branches_covered"])
        self.assertEqual(figures["warnings"], [])

    def test_outcomes_and_labels_are_as_the_source_has_them(self):
        source = PROGRAMS / "report/wording.c"
        self.run_once(self.compile(source), "a")
        self.report("report", "pathsmith-out")
        seen, in_lcov = {}, {}
        for line, _, _, label, _, true, false in self.data()["files"][0]["decisions"]:
            seen.setdefault(line, []).append(label or "T" * (true[0] < 0) + "F" * (false[0] < 0))
        seen = {line: " ".join(words).strip() for line, words in seen.items()}
        self.assertEqual(seen, marked_lines(source))
        lcov = self.pathsmith("export", "pathsmith-out", "--format", "lcov", "-").stdout
        for line, side in re.findall(r"BRDA:(\d+),\d+,(\d),1", lcov):
            in_lcov.setdefault(int(line), []).append("TF"[int(side)])
        tests = {line: words for line, words in seen.items() if words[0] in "TF"}
        self.assertEqual({line: " ".join(in_lcov[line]) for line in tests}, tests)

    def test_each_step_as_written_covers_what_its_blocker_hides(self):
        def tests(name, count):
            body = "".join(f"\nif (in[{i}] == 'k') puts(in);" for i in range(count))
            return f"static void {name}(const char *in) {{ {body} }}"

        self.run_once(self.compile(f"""
            #include <stdio.h>
            #include <stdlib.h>
            {tests("verbose", 4)} {tests("recover", 3)} {tests("decode", 2)}
            int main(int argc, char **argv) {{
                char in[9] = "", *a, *b;
                if (argc > 1)
                    verbose(in);
                if (!(a = malloc(1)))
                    recover(in);
                if ((b = calloc(1, 1)) == NULL)
                    return 1;
                if (fread(in, 1, 8, stdin) && in[7] == '!')
                    decode(in);
            }}"""), "a" * 8)
        figures = self.report("report", "pathsmith-out")
        blockers = figures["blockers"][:3]
        self.assertEqual([(each["reason"], each["hidden"], each["alike"]) for each in blockers],
                         [("concrete", 9, 0), ("fallible", 8, 1), ("within_reach", 5, 0)])
        for blocker, name in zip(blockers, ["verbose", "recover", "decode"]):
            _, verb, *words = blocker["command"]
            out = self.report(verb, "-n", 60, "--seed", 1, *words)["out"]
            self.assertIn(f"FNDA:1,{name}",
                          self.pathsmith("export", out, "--format", "lcov", "-").stdout)

    def test_lines_follow_from_branches(self):
        source = PROGRAMS / "report/lines.c"
        self.run_once(self.compile(source), "a")
        self.report("report", "pathsmith-out")
        states = {line: state for state, lines in self.data()["files"][0]["lines"].items()
                  for line in lines}
        expected = marked_lines(source)
        self.assertEqual({line: states.get(line) for line in expected}, expected)

    def test_learning_and_comparing_have_their_plots(self):
        common = "-j", 1, "--seed", 1, "-n", 20, "--stdin", 4, "--", self.machine()
        learned = self.report("learn", "-o", "learned", "--rounds", 3, "--samples", 4, "--checks",
                              1, *common)
        versus = self.report("compare", "-o", "versus", "--trials", 2, "-s", "learned,dfs", *common)
        self.report("report", "learned")
        self.report("report", "versus")
        self.assertEqual(self.page("learned").count("<g class='box'>"), 3)
        self.assertEqual(re.findall(r"in (\d+) executions</h3>", self.page("learned")),
                         sorted({str(each["executions"]) for each in learned["history"]}, key=int))
        self.assertRegex(self.page("learned"), r"conclusion>(Gain|No gain is shown) over plain")
        self.assertIn(f"Plain run<td>{learned['gain']['plain_mean']:.1f}<", self.page("learned"))
        self.assertIn("The trials are too few to name a winner", self.page("versus"))
        self.assertEqual(self.page("learned").count("<polyline"), 2)
        self.assertIn("The strongest features", self.page("learned"))
        self.assertEqual(self.page("versus").count("<polygon"), 4)
        self.assertIn(f"dfs</span><td>2<td>{versus['strategies']['dfs']['mean']:.2f}<",
                      self.page("versus"))
        self.assertNotRegex(self.page("learned") + self.page("versus"), r"[ ,'M]-?(nan|inf)\b")

    def test_it_says_what_it_lacks_without_the_program(self):
        program = self.machine()
        self.run_once(program, "1d+")
        whole = self.report("report", "pathsmith-out")
        self.compile("int main(void) { return 0; }", name="machine")
        for change, warnings in ((lambda: None, ["rebuilt", "has changed"]),
                                 (program.unlink, ["machine", "has changed"]),
                                 ((self.dir / "machine.c").unlink, ["machine", "cannot be read"])):
            change()
            partial = self.report("report", "pathsmith-out")
            for key in "branches_covered", "branches_total", "lines_covered":
                self.assertEqual(partial[key], whole[key])
            self.assertEqual(partial["uncovered"]["unreached"], whole["uncovered"]["unreached"])
            self.assertGreater(partial["uncovered"]["unexamined"], 0)
            for warning, expected in zip(partial["warnings"], warnings, strict=True):
                self.assertIn(expected, warning)
            self.assertEqual(self.page().count("<b>Incomplete:</b>"), 2)
            self.assertIsNone(self.data()["files"][0]["text"])

    def test_recorded_freedoms_are_not_inherited(self):
        litter = self.dir / "litter"
        program = self.compile("""
            #include <stdio.h>
            int main(void) { fopen("%s/left", "w"); return getchar() == 'a' ? 1 : 0; }""" % litter)
        litter.mkdir()
        self.run_once(program, "a", "--unconfined")
        (litter / "left").unlink()
        self.assertEqual(self.report("report", "pathsmith-out")["uncovered"]["within_reach"], 1)
        self.assertEqual(list(litter.iterdir()), [])

    def test_it_needs_a_campaign(self):
        self.assert_refused("report", "missing", naming=["missing", "output folder"])
        self.assert_refused("report", ".", naming=["holds no campaign"])
