"""SARIF as code scanning services want it."""

import json
import os

from campaigns import MACHINE, CampaignCase


class Sarif(CampaignCase):
    def export(self, program, seed):
        self.write("seed", seed)
        report = self.report("run", "--stdin", 2, "-n", 1, "-i", "seed", "-o", "out", "--", program,
                             expect=1)
        [run] = json.loads(self.pathsmith("export", "--format", "sarif", "out", "-").stdout)["runs"]
        [result] = run["results"]
        return report["findings"][0], run, result

    def place(self, location):
        physical = location["physicalLocation"]
        return physical["artifactLocation"]["uri"], physical["region"]["startLine"]

    def test_a_finding_with_no_place_stands_at_main(self):
        finding, run, result = self.export(self.compile(
            "#include <signal.h>\n#include <stdio.h>\n"
            "int main(void) { getchar(); raise(SIGKILL); }"), "x")
        self.assertEqual(finding["location"], "unknown")
        self.assertEqual(list(map(self.place, result["locations"])), [("program.c", 3)])
        self.assertNotIn("{}", json.dumps(run))
        self.assertEqual(result["partialFingerprints"], {"pathsmith/v1": finding["fingerprint"]})
        for rule in run["tool"]["driver"]["rules"]:
            self.assertTrue(rule["fullDescription"]["text"] and rule["help"]["text"])

    def test_a_name_that_is_not_utf8_keeps_its_bytes(self):
        source = self.write(os.fsdecode(b"caf\xe9.c"), MACHINE)
        _, _, result = self.export(self.compile(source), "!!")
        frame = result["stacks"][0]["frames"][-1]
        self.assertEqual([self.place(result["locations"][0]), self.place(frame["location"])],
                         [("caf%E9.c", 20)] * 2)
