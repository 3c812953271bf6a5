"""The lcov export keeps the rules by which lcov 2.3 finds a tracefile inconsistent. Debian 12's
genhtml is older, and checks none of them."""

import collections
from pathlib import Path

from support import PROGRAMS, Case

HEADERS = "#include <stdio.h>\n#include <stdlib.h>\n"


def read_sections(text):
    """Each file's records by their kind, as lists of fields."""
    for section in text.split("end_of_record\n")[:-1]:
        records = collections.defaultdict(list)
        for line in section.splitlines():
            kind, _, fields = line.partition(":")
            records[kind].append(fields.split(","))
        yield records


class Lcov(Case):
    def export(self, source, *flags):
        """Gives the warnings, and the lines and the functions of each file with their counts."""
        program = self.compile(source, "-w", *flags)
        self.report("run", "--seed", 1, "-n", 40, "--stdin", 2, "--", program)
        done = self.report("export", "pathsmith-out", "--format", "lcov", "info")
        self.call("genhtml", "--branch-coverage", "-o", "html", "info")
        return " ".join(done["warnings"]), {
            Path(records["SF"][0][0]).name: self.check(records)
            for records in read_sections((self.dir / "info").read_text())}

    def check(self, records):
        lines = {int(line): int(count) for line, count in records["DA"]}
        self.assertLessEqual(max(lines), len(Path(records["SF"][0][0]).read_text().splitlines()))
        self.assertGreater(min(lines), 0)
        for line in {fields[0] for fields in records["BRDA"]}:
            is_taken = any(fields[0] == line and fields[3] == "1" for fields in records["BRDA"])
            self.assertEqual(lines.get(int(line)), is_taken, f"line {line}")
        functions = {name: int(count) for count, name in records["FNDA"]}
        self.assertEqual(len(functions), len(records["FN"]))
        starts = sorted({int(line) for line, _ in records["FN"]})
        for start, end in zip(starts, [*starts[1:], max(lines) + 1]):
            self.assertIn(start, lines)
            self.assertEqual(any(functions[name] for at, name in records["FN"] if int(at) == start),
                             any(lines.get(line) for line in range(start, end)), f"line {start}")
        for total, hit, counts in (("LF", "LH", lines.values()), ("FNF", "FNH", functions.values()),
                                   ("BRF", "BRH", [row[3] == "1" for row in records["BRDA"]])):
            self.assertEqual((records[total], records[hit]),
                             ([[str(len(counts))]], [[str(sum(counts))]]))
        return lines, functions

    def test_an_ordinary_program_loses_nothing(self):
        warnings, files = self.export(PROGRAMS / "language/callbacks.c")
        self.assertEqual(warnings, "")
        self.assertEqual(files["callbacks.c"][1]["main"], 1)

    def test_lines_that_run_without_reaching_their_branches(self):
        warnings, files = self.export(HEADERS + """
            static int leave(int c) { exit(0); return c; }
            static int last(int c) { return leave(c) + (c ? puts("c") : 0); }
            int main(int argc, char **argv) {
                int c = getchar();
                int r = argc == 1 ||
                        c == 'y' ? puts("a") : puts("b");
                return last(r);
            }""")
        lines, _ = files["program.c"]
        self.assertEqual([lines[line] for line in (5, 7, 8, 9, 10)], [0, 1, 1, 0, 1])
        self.assertIn("2 such lines", warnings)

    def test_a_function_that_is_compiled_twice(self):
        self.write("twice.h", """#ifdef OTHER
            static int pick(int c) { return c == 1 ? puts("") : 2; }
            #else
            static int pick(int c) { return c == 3 ? puts("") : 4; }
            #endif
            static int both(int c) { return pick(c); }""")
        other = self.write("other.c", '#define OTHER\n#include "twice.h"\n'
                                      "int unused(int c) { return both(c); }")
        _, files = self.export('#include "twice.h"\nint main(void) { return both(getchar()); }',
                               other)
        self.assertEqual(files["twice.h"], ({2: 0, 4: 1, 6: 1}, {"pick": 1, "both": 1}))

    def test_code_that_a_generator_has_placed(self):
        self.write("grammar.y", "\n" * 30)
        warnings, files = self.export(HEADERS + """#line 10 "grammar.y"
            int unused(void) { return 1; }
            #line 1 "grammar.y"
            int main(void) {
            #line 20 "grammar.y"
                int c = getchar();
            #line 90 "grammar.y"
                return c == 'x' ? puts("x") : 0;
            }""")
        self.assertEqual(files["grammar.y"], ({1: 1, 10: 0, 20: 1}, {"main": 1}))
        self.assertIn("past the end", warnings)
        self.assertIn("1 function", warnings)
