"""A suite that lives with its project, campaigns that share one, and --focus."""

from campaigns import CampaignCase

OPTIONS = ["--seed", 1, "-j", 1, "-n", 60]

TOOL = """
#include <stdio.h>
int main(int argc, char **argv) {
    int c = getchar(), divisor = c - 'q';
    if (argv[argc - 1][1] == 'd')
        return c == 'z' ? puts("unpacked") < 0 : 3;
    if (c == 'p')
        puts("packed");
    printf("%d\\n", 100 / (DIVISOR));
}"""


class Suites(CampaignCase):
    def build(self, divisor, **options):
        return self.compile(TOOL, f"-DDIVISOR={divisor}", **options)

    def run_tool(self, out, *options, mode="-c"):
        return self.report("run", *OPTIONS, "--stdin", 1, "-o", out, *options, "--", "./program",
                           mode)

    def export(self, *paths):
        return self.report("export", "--format", "suite", *paths, expect=0)["count"]

    def test_the_input_of_a_mended_bug_fails_the_old_build_for_good(self):
        self.build("divisor")
        old = self.build("divisor", cc="gcc", name="old")
        new = self.build("divisor + !divisor", cc="gcc")
        finding, = self.run_tool("first")["findings"]
        count = self.export("first", "suite")
        self.call("sh", "suite/run.sh", old)
        self.assert_refused("export", finding["test"], "--format", "suite", "suite",
                            naming=["does not end well"])

        self.build("divisor + !divisor")
        self.assertEqual(self.export(finding["test"], "single"), 1)
        self.assertTrue(self.run_tool("second", "-i", "first")["earlier_findings"][0]["mended"])
        self.assertEqual(self.run_tool("third", "-i", "second")["earlier_findings"], [])
        self.assertEqual(self.export("third", "suite"), 1)
        self.assertEqual(self.export("third", "first", "suite"), 0)
        for suite, total in ("suite", count + 1), ("single", 1):
            self.assertIn(f"{total} of {total} ", self.call("sh", f"{suite}/run.sh", new).stdout)
            self.assertIn("FAIL mended-", self.call("sh", f"{suite}/run.sh", old, expect=1).stdout)

        self.build("divisor")
        back, = self.run_tool("fourth", "-i", "third")["earlier_findings"]
        self.assertFalse(back["mended"])

    def test_campaigns_with_other_arguments_share_a_report_and_a_suite(self):
        self.build(1)
        packing, unpacking = self.run_tool("c"), self.run_tool("d", mode="-d")
        shared = self.report("report", "c", "d")
        self.assertEqual(shared["branches_covered"], shared["branches_total"])
        self.assertLess(max(packing["branches_covered"], unpacking["branches_covered"]),
                        shared["branches_total"])
        page = (self.dir / shared["report"]).read_text()
        self.assertIn("pathsmith replay d/tests/000001", page)
        self.assertIn("BRH:6", self.pathsmith("export", "c", "d", "--format", "lcov", "-").stdout)

        self.assertEqual(self.export("c/tests/000001", "suite"), 1)
        self.write("suite/expected/000001/note", "mine")
        self.assertEqual(self.export("c", "d", "suite"), 3)
        self.assertEqual((self.dir / "suite/expected/000001/note").read_text(), "mine")
        self.assertIn("4 of 4", self.call("sh", "suite/run.sh", self.build(1, cc="gcc")).stdout)
        changed = self.compile(TOOL.replace("unpacked", "lost"), "-DDIVISOR=1", cc="gcc")
        self.assertIn("3 of 4", self.call("sh", "suite/run.sh", changed, expect=1).stdout)

        self.build(2)
        self.run_tool("other")
        self.assert_refused("report", "c", "other", naming=["different code"])

    def test_a_focus_is_reached_through_a_gate_and_then_gets_the_search(self):
        def chain(name, count):
            tests = "".join(f"if (in[{i}] * 3 != {3 * (i + 9)}u) return {i};" for i in range(count))
            return f"int {name}(const unsigned *in) {{ {tests} return 0; }}"

        self.write("lib/core.c", chain("core", 30))
        shell = "".join(chain(f"command{i}", 40) for i in range(20))
        calls = "".join(f"if (in[0] == {i + 1}) return command{i}(in + 1);" for i in range(20))
        program = self.compile(f"""
            #include <stdio.h>
            int core(const unsigned *); {shell}
            int main(void) {{
                unsigned in[48] = {{0}};
                fread(in, 1, sizeof in, stdin);
                if (in[47] == 0x5eed) return core(in);
                {calls}
            }}""", "lib/core.c")
        covered = {}
        for out, options in ("plain", []), ("focused", ["--focus", "lib/"]):
            total = self.report("run", "--seed", 1, "-n", 250, "--stdin", 192, "-o", out,
                                *options, "--", program)["branches_covered"]
            lcov = self.pathsmith("export", out, "--format", "lcov", "-").stdout
            covered[out] = int(lcov.split("core.c")[1].split("BRH:")[1].split()[0]), total
        self.assertEqual(covered["focused"][0], 60)
        self.assertLess(covered["focused"][1] - 60, (covered["plain"][1] - covered["plain"][0]) / 2)
        self.assert_refused("run", "--focus", "nowhere", "--", program, naming=["no branch there"])
