"""--diff: which lines a diff changes, and what a campaign does about them."""

import difflib
import json
import shutil

from support import BIN, Case

HEADER = """#define LIMIT 9
#define TWICE(x) \\
    ((x) + \\
     (x))
#define WIDE (LIMIT + 1)
enum mode { PLAIN, FANCY = 4 };
struct box {
    int width;
    int height;
};
"""
MAIN = """#include "defs.h"
#include <stdio.h>
#include <stdlib.h>

static const int weights[] = {
    1, 2,
    3, 4,
};

static int never_called(int n)
{
    return n > 1 ? n : 0;
}

/* Adds up. */
int main(void)
{
    struct box box = {0};
    char name[8] = "";
    int c = getchar();
    if (c == 'w')
        box.width = WIDE;
    if (c == 't')
        box.height = TWICE(c);
    if (c == 'f')
        return FANCY;
    if (c == 'n') {
        name[0] = 'n';
        (void)0;
        printf("%d %d\\n",
               1,
               2);
    }
    if (c > 300) {
        puts("impossible");
    }
#ifdef ABSENT
    puts("not compiled");
#endif
    return weights[c & 3];
}
"""
FILES = {"src/defs.h": HEADER, "src/main.c": MAIN}


def diff_of(name, old, new, context=3):
    return "".join(difflib.unified_diff(old.splitlines(True), new.splitlines(True), f"a/{name}",
                                        f"b/{name}", n=context))


def undoing(name, was, now, **options):
    """The diff by which `was` has become `now` in one of the FILES."""
    assert FILES[name].count(now) == 1
    return diff_of(name, FILES[name].replace(now, was), FILES[name], **options)


def at(text):
    return f"src/main.c:{MAIN[:MAIN.index(text)].count(chr(10)) + 1}"


class DiffCase(Case):
    def run_diff(self, diff, *options, expect=0, program="./program"):
        shutil.rmtree(self.dir / "pathsmith-out", ignore_errors=True)
        self.write("change.diff", diff)
        return self.pathsmith("run", "--json", "--seed", 1, "--diff", "change.diff", *options, "--",
                              program, expect=expect)

    def lines_of(self, diff, executions=1):
        done = self.run_diff(diff, "-n", executions, "--stdin", 1)
        return json.loads(done.stdout)["changed_lines"]

    def places_of(self, diff):
        lines = self.lines_of(diff)
        return {line["location"] for line in lines["missed"] + lines["reached"]}

    def build(self):
        for name, text in FILES.items():
            self.write(name, text)
        self.call(BIN / "pathsmith-cc", "src/main.c", "-o", "program")


class ReadingTest(DiffCase):
    def test_an_edit_counts_where_it_has_its_effect(self):
        self.build()
        for name, was, now, places in [
                ("src/main.c", "c == 'W'", "c == 'w'", ["if (c == 'w')"]),
                ("src/main.c", "/* Sums. */", "/* Adds up. */", []),
                ("src/main.c", "int c=\n getchar( ) ; // One.", "int c = getchar();", []),
                ("src/main.c", "               7,\n", "               1,\n", ["printf("]),
                ("src/main.c", "3, 5,", "3, 4,", ["return weights"]),
                ("src/main.c", "box.width = 1;\n        name[0] = 'n';", "name[0] = 'n';",
                 ["name[0] = 'n'"]),
                ("src/main.c", "/*\n    if (c == 'f')\n        return FANCY;\n*/\n",
                 "    if (c == 'f')\n        return FANCY;\n", ["if (c == 'f')", "return FANCY"]),
                ("src/main.c", "box.width = 2;", "(void)0;", ["printf("]),
                ("src/main.c", 'puts("so");', 'puts("not compiled");', []),
                ("src/defs.h", "LIMIT 8", "LIMIT 9", ["box.width = WIDE"]),
                ("src/defs.h", "((x) * \\", "((x) + \\", ["box.height = TWICE"]),
                ("src/defs.h", "FANCY = 3", "FANCY = 4", ["return FANCY"]),
                ("src/defs.h", "char height", "int height", ["box.height = TWICE"])]:
            with self.subTest(now):
                self.assertEqual(self.places_of(undoing(name, was, now)), set(map(at, places)))

    def test_a_diff_reads_alike_however_it_was_made_and_saved(self):
        self.build()
        self.write("port/win/main.c", MAIN.replace("c == 'w'", "c == 'V'"))
        edit = ("src/main.c", "c == 'W'", "c == 'w'")
        plain = undoing(*edit)
        earlier = MAIN.replace("c == 'w'", "c == 'V'")
        others = ("diff --git a/logo.png b/logo.png\n"
                  "Binary files a/logo.png and b/logo.png differ\n"
                  "diff --git a/gone.c b/gone.c\ndeleted file mode 100644\n--- a/gone.c\n"
                  "+++ /dev/null\n@@ -1 +0,0 @@\n-int gone;\n\\ No newline at end of file\n"
                  + diff_of("README", "-- a\n", "++ b\n"))
        for form, diff in {
                "CRLF and a BOM": "\ufeff" + plain.replace("\n", "\r\n"),
                "UTF-16": plain.encode("utf-16"),
                "no context": undoing(*edit, context=0),
                "no prefix": plain.replace(" a/", " ").replace(" b/", " "),
                "quilt": plain.replace(" b/src/main.c", " pkg-1.0/src/main.c\t2024-01-01 10:00"),
                "quoted": plain.replace(" b/src/main.c", ' "b/src/m\\141in.c"'),
                "moved": diff_of("src/main.c", "\n" * 9 + earlier, "\n" * 9 + MAIN),
                "renamed": "diff --git a/old.c b/src/main.c\nrename from old.c\nrename to "
                           "src/main.c\n" + plain.replace("a/src/main.c", "a/old.c"),
                "a series": "Subject: One\n---\n" + diff_of(
                    "src/main.c", MAIN.replace("c == 'w'", "c == 'W'"), earlier)
                + "-- \n2.39\n\nSubject: Two\n" + diff_of("src/main.c", earlier, MAIN),
                "renamed later": "@@ A message\n" + "*" * 20 + "\n" + plain.replace("main", "old")
                + "diff --git a/src/old.c b/src/main.c\nrename from src/old.c\n"
                "rename to src/main.c\nSubmodule lib 1234567..89abcde:\n",
                "moved by deleting": plain + diff_of("main.c", MAIN, "").replace("b/main.c",
                                                                                 "/dev/null"),
                "a namesake": diff_of("port/win/main.c", MAIN, earlier) + plain,
                "among other files": others + plain}.items():
            with self.subTest(form):
                self.assertEqual(self.places_of(diff), {at("if (c == 'w')")})
        self.assertEqual([part["path"] for part in self.lines_of(others)["skipped"]],
                         ["README", "gone.c", "logo.png"])
        self.assertEqual(self.lines_of("")["total"], 0)

    def test_a_diff_that_does_not_fit_is_refused_with_its_cause(self):
        self.build()
        plain = undoing("src/main.c", "c == 'W'", "c == 'w'")
        for diff, cause in [
                (diff_of("src/main.c", MAIN, MAIN.replace("'w'", "'x'")), "as it was before"),
                (diff_of("src/defs.h", HEADER, HEADER.replace("9", "7")), "as it was before"),
                (diff_of("src/main.c", "a\nb\n", "a\nc\n"), "does not have the hunk at line 3"),
                (diff_of("lib/other.c", "a\n", "b\n"), "lib/other.c is not among"),
                (diff_of("src/main.c", MAIN, "").replace("b/src/main.c", "/dev/null"), "deletes"),
                (plain[:plain.index("+    if")], "ends inside the hunk"),
                (plain.replace("@@ -", "@@@ -"), "combined diff"),
                ("\033[1m" + plain, "colours"),
                (MAIN, "no unified diff")]:
            with self.subTest(cause):
                self.assertIn(cause, self.run_diff(diff, expect=2).stderr)
                self.assertFalse((self.dir / "pathsmith-out").exists())
        self.write("src/defs.h", HEADER.replace("9", "7"))
        stale = self.run_diff(diff_of("src/defs.h", HEADER, HEADER.replace("9", "7")), expect=2)
        self.assertIn("defs.h has changed since it was compiled", stale.stderr)


class CampaignTest(DiffCase):
    def test_a_new_file_is_covered_as_far_as_it_can_be_and_the_rest_has_reasons(self):
        self.build()
        diff = diff_of("src/main.c", "", MAIN).replace("a/src/main.c", "/dev/null")
        done = self.pathsmith("run", "-n", 60, "--stdin", 1, "--diff", "-", "--", "./program",
                              input=diff)
        lines = self.report("show", "pathsmith-out")["changed_lines"]
        missed = {line["location"]: (line["reason"], line["blocked_at"])
                  for line in lines["missed"]}
        self.assertEqual(missed, {at('puts("impossible")'): ("unsatisfiable", at("if (c > 300)"))})
        self.assertEqual(lines["covered"], lines["total"] - 1)
        self.assertEqual((lines["branches_covered"], lines["branches_total"]), (9, 10))
        test, = (line["test"] for line in lines["reached"]
                 if line["location"] == at("return FANCY"))
        self.assertEqual((self.dir / test / "stdin").read_text(), "f")
        self.assertIn(f"behind a branch at {at('if (c > 300)')}: unsatisfiable", done.stdout)
        self.pathsmith("report", "pathsmith-out")
        self.assertRegex((self.dir / "pathsmith-out/report.html").read_text(),
                         rf"<a href='#file-0-\d+'>{at('if (c > 300)')}</a>: unsatisfiable")

    def test_it_goes_on_behind_a_pointer_after_the_line_is_reached(self):
        source = """#include <stdlib.h>
            #include <unistd.h>
            static int skip(const unsigned *words) { return words[1] & 1; }
            static int check(const unsigned *words) {
                if (words[1] * 7 == 0x7a1 * 21) abort();
                return 0;
            }
            static int (*const handlers[])(const unsigned *) = {skip, skip, check, skip};
            int main(void) {
                unsigned words[2] = {0};
                read(0, words, sizeof words);
                return words[0] >> 2 == 0x1234567 ? handlers[words[0] & 3](words) : 0;
            }
            """
        self.compile(source)
        diff = diff_of("program.c", source.replace("abort();", "return 1;"), source)
        report = json.loads(self.run_diff(diff, "-n", 200, "--stdin", 8, expect=1).stdout)
        self.assertEqual([finding["function"] for finding in report["findings"]], ["check"])
        self.assertEqual(report["changed_lines"]["missed"], [])
