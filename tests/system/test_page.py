"""The report's page in a real browser, at a phone's width, opened as a file."""

import shutil
import tempfile
import time
import unittest
from pathlib import Path

from browser import Browser
from reports import ReportCase

MARKUP = "</script><img src=x onerror='window.injected=1'><!--"
HOSTILE = b"""\xef\xbb\xbf/* %s \xff\xfe \x1b[2J \xe2\x80\xae */\r
#include <stdio.h>\r
#include <stdlib.h>\r
#include <string.h>\r
int main(int argc, char **argv)\r
{\r
    char text[80] = "";\r
    fread(text, 1, 64, stdin);\r
    if (strcmp(text, "%s") == 0)\r
        abort();\r
    return argc > 9 ? 1 : 0;\r
}\r
""" % (MARKUP.encode(), MARKUP.encode())

# Two bugs. The overflow shows on three lines, and the rest of the file is long enough to scroll.
DECODER = """#include <stdio.h>
#include <stdlib.h>
static unsigned char in[20000];
static void paint(char *row, int kind) {
    if (kind == 'r') row[4] = 1;
    if (kind == 'g') row[5] = 1;
    if (kind == 'b') row[6] = 1;
}
int main(void) {
    size_t size = fread(in, 1, sizeof in, stdin);
    char *row = malloc(4);
    if (in[0] == 'a' && in[1] == 'b') puts("both");
    if (size == sizeof in && in[17000] == 'X') abort();
    paint(row, in[0]);
""" + "    if (in[2] == 'n') puts(\"\");\n" * 200 + "    free(row);\n}"


@unittest.skipUnless(shutil.which("chromium"), "chromium is not installed")
class Page(ReportCase):
    @classmethod
    def setUpClass(cls):
        folder = tempfile.TemporaryDirectory(ignore_cleanup_errors=True)
        cls.home = Path(cls.enterClassContext(folder))
        cls.browser = Browser(cls.home)
        cls.addClassCleanup(cls.browser.close)

    def open(self, out="pathsmith-out", address=""):
        self.browser.open(self.dir / out / "report.html", address)
        return self.browser

    def tearDown(self):
        self.assertEqual(self.browser.errors, [])
        self.browser.value("$$('details').forEach((fold) => (fold.open = true))")
        too_wide = self.browser.value("""$$('html, .rows, pre.wrap')
            .filter((node) => node.scrollWidth > node.clientWidth).map((node) => node.className)""")
        self.assertEqual(too_wide, [])

    def dialog(self):
        self.browser.wait("$('dialog').open")
        return self.browser.texts("dialog")[0]

    def line(self):
        return int(self.browser.value("document.activeElement.closest('[data-line]').dataset.line"))

    def test_hostile_text_stays_text(self):
        name = "<img src=x onerror='window.injected=1'>&amp;" + "long" * 30
        program = self.compile(self.write(name + ".c", HOSTILE), name=name)
        self.report("run", "-n", 2, "--stdin", 64, "-i", self.write("crash", MARKUP), "-i",
                    self.write("pass", "<marquee>"), "-o", "<marquee> out", "--", program, MARKUP)
        figures = self.report("report", "<marquee> out")
        page = self.open("<marquee> out")
        self.assertEqual(page.texts(".files a"), [name + ".c"])
        self.assertTrue(page.texts("#code")[0].startswith(f"/* {MARKUP} ÿþ ␛[2J \ufffd */#include"))
        self.assertEqual(len(page.texts("#code button.covered")), figures["branches_covered"])
        for text in ("SIGABRT", f"main {name}.c:10", MARKUP, "3c 2f 73 63",
                     "pathsmith replay '<marquee> out/findings/crash-001'"):
            self.assertIn(text, page.texts(".finding")[0])
        page.focus("#code button.covered")
        page.press("Enter")
        self.assertIn("Taken by findings/crash-001This is no test", self.dialog())
        self.assertIn("Leads to line 10abort();", self.dialog())
        self.assertEqual(page.value("$$('img, marquee').length + (window.injected ?? 0)"), 0)

    def test_every_reason_leads_on(self):
        self.run_with_every_reason()
        figures = self.report("report", "pathsmith-out")
        page = self.open()
        self.assertEqual(page.texts(".functions a"), ["main", "is_large"])
        self.assertEqual(page.texts(".advice h3 a"),
                         [each["location"] for each in figures["blockers"]])
        self.assertRegex(page.texts("#losses a")[0], r"reasons.c:\d+$")
        self.assertIn("initial", page.texts(".stages td"))
        for reason in self.data()["reasons"]:
            if reason["name"] == "unexamined":
                continue
            page.focus(f".reasons .{reason['name']} a")
            page.press("Enter")
            page.wait(f"document.activeElement.matches('#code .{reason['name']}')")
            page.press("Enter")
            self.assertIn(reason["meaning"], self.dialog())
            if reason["name"] == "unreached":
                self.assertRegex(self.dialog(), r"blocked by reasons.c:\d+, true: within reach")
                page.focus("dialog a")
                page.press("Enter")
                page.wait("$('dialog h3').textContent.startsWith('within reach')")
            self.assertIn("goes the other way: tests/000001", self.dialog())
            page.press("Escape")
            page.wait("location.hash.startsWith('#at-')")

        hurried = self.report("report", "-t", "1ms", "pathsmith-out")
        self.assertGreater(hurried["provisional"], 0)
        page = self.open()
        self.assertEqual(sum("(provisional)" in text for text in page.texts("#code button")),
                         hurried["provisional"])
        self.assertIn("not examined", " ".join(page.texts("#code .unexamined")))
        _, *command = page.texts(".command")[0].split()
        self.assertEqual(self.report(*command)["uncovered"], figures["uncovered"])

    def test_bugs_come_worst_first_and_the_reader_gets_around(self):
        for name in "r", "g", "b", "ab", "c":
            self.write(f"seeds/{name}", name)
        long_input = "c" * 17000 + "X" + "c" * 2999
        self.write("seeds/0", long_input)
        self.report("run", "-n", 6, "-j", 1, "--stdin", 20000, "-i", "seeds", "--",
                    self.compile(DECODER, "-fsanitize=address"))
        self.report("report", "pathsmith-out")
        page = self.open()
        self.assertEqual(page.texts(".bugs td:first-child"), ["corrupts memory", "fails a check"])
        overflows, abort = (cell.strip().split(", ")
                            for cell in page.texts(".bugs td:last-child"))
        self.assertEqual((len(overflows), len(abort)), (3, 1))
        self.assertIn("WRITE of size 1", page.texts(f"#{overflows[0]} details pre.wrap")[0])
        self.assertEqual(page.value("$$('#code .fault').map((row) => +row.dataset.line)"),
                         [5, 6, 7, 13])
        self.assertIn("a finding", page.texts(".legend li"))
        self.check_long_input(page, abort[0])
        self.check_moves(page)
        self.check_dialog(page)

    def check_long_input(self, page, name):
        folder = self.dir / "pathsmith-out/findings" / name
        self.assertLess(page.value(f"$('#{name}').offsetHeight"), 800)
        page.focus(f"#{name} [data-hex] button")
        page.press("Enter")
        page.press("Tab")
        page.press("Enter")
        page.wait(f"/^004260 .* 58 /m.test($('#{name} .hex').textContent)")
        for _ in range(2000):
            if not (self.home / "saved/stdin").exists():
                time.sleep(0.01)
        self.assertEqual((self.home / "saved/stdin").read_bytes(), (folder / "stdin").read_bytes())
        page.press("Tab")
        page.press("Tab")
        page.press("Enter")
        page.wait("document.activeElement.textContent == 'Copied'")
        self.assertEqual(page.value("navigator.clipboard.readText()"),
                         f"pathsmith replay pathsmith-out/findings/{name}")
        self.assertIn(f"Replay it in {self.dir}", page.texts(f"#{name} h4"))
        self.assertIn("Its other inputs", page.texts(".finding h4"))
        page.focus("a[href^='#show-']")
        page.press("Enter")
        self.assertIn("This is no test", self.dialog())
        page.press("Escape")
        page.wait("!location.hash.startsWith('#show-')")

    def check_moves(self, page):
        page.value("""rowOf(120).scrollIntoView();
                      scrollBy(0, rowOf(120).getBoundingClientRect().top - toolbarBottom() + 2)""")
        page.press("n")
        self.assertEqual(self.line(), 120)
        page.press("n")
        address = page.value("location.hash")
        self.open(address=address)
        self.assertEqual(self.line(), 121)
        for _ in range(24):
            page.press("Tab", shift=True)
            self.assertTrue(page.value("isInView(document.activeElement)"))
        self.open(address="#file-0-50").press("p")
        self.assertEqual(self.line(), 49)

    def check_dialog(self, page):
        page.press("Enter")
        self.assertIn("program.c:49 in main", self.dialog())
        shared = page.value("location.hash")
        box = page.value("$('dialog p').getBoundingClientRect().toJSON()")
        page.drag((box["x"] + 60, box["y"] + 8), (1, box["y"] + 8))
        self.assertTrue(page.value("$('dialog').open && !getSelection().isCollapsed"))
        page.value("history.back()")
        page.wait("!$('dialog').open")
        self.assertEqual(self.line(), 49)
        self.open(address=shared)
        self.assertIn("program.c:49 in main", self.dialog())
        page.drag((1, 1), (1, 1))
        page.wait("!$('dialog').open && location.hash.startsWith('#at-')")
