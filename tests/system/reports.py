"""What the tests of the report share."""

import json
import re

from campaigns import CampaignCase
from support import PROGRAMS


class ReportCase(CampaignCase):
    def run_once(self, program, text, *options):
        self.report("run", "-n", 1, "--stdin", len(text), "-i", self.write("seed", text), *options,
                    "--", program)

    def page(self, out="pathsmith-out"):
        return (self.dir / out / "report.html").read_text()

    def data(self):
        return json.loads(re.search(r"application/json>(.*?)</script>", self.page())[1])

    def run_with_every_reason(self):
        source = PROGRAMS / "report/reasons.c"
        opaque = self.compile("int opaque(const unsigned char *byte) { return *byte + 1; }", "-c",
                              cc="gcc", name="opaque.o")
        self.run_once(self.compile(source, opaque), "a" * 21)
        return source
