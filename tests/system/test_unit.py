"""pathsmith unit, on the example library."""

import re
import shutil

from support import ROOT, Case

SANITIZERS = ["-fsanitize=address,undefined", "-fno-sanitize-recover=all"]
OPTIONS = ["--seed", 1, "-n", 300, "-j", 1]


class UnitCase(Case):
    def setUp(self):
        super().setUp()
        shutil.copytree(ROOT / "examples/queue", self.dir, dirs_exist_ok=True)

    def build_and_run(self, compiler, source, library="queue.c", expect=0):
        self.call(compiler, "-Wall", "-Wextra", "-Werror", *SANITIZERS, source, library, "-o", "t")
        return self.call("./t", expect=expect)


class WholeTest(UnitCase):
    def check_tests(self, unit):
        text = (self.dir / unit["file"]).read_text()
        for compiler in "gcc", "clang":
            lines = self.build_and_run(compiler, unit["file"]).stdout.splitlines()
            self.assertEqual(lines[0], f"1..{unit['tests']}")
            self.assertEqual([line.split(" - ")[0] for line in lines[1:]],
                             [f"ok {number + 1}" for number in range(unit["tests"])])
        for expected in (r"URGENCY_(LOW|HIGH)\)", r"queue_count\(\w+, &count\)", "digest_end",
                         r"\.on_full = on_full_stub", r"stream_of\(",
                         r'CHECK_TEXT\(text, "0 waiting'):
            self.assertRegex(text, expected)
        self.assertIn("queue_identity(", text)
        self.assertNotRegex(text, r"CHECK_INT\(queue_identity\(q")
        source = (self.dir / "queue.c").read_text()
        for was, now in ("sum * 31", "sum * 33"), ("q->count++", "q->count += 2"):
            self.write("changed.c", source.replace(was, now))
            self.assertIn("not ok", self.build_and_run("gcc", unit["file"], "changed.c", 1).stdout)

    def check_findings(self, report):
        finding, = report["findings"]
        self.assertEqual((finding["function"], finding["repeats"]), ("message_new", True))
        self.assertIn("buffer-overflow", self.build_and_run("gcc", finding["source"],
                                                            expect=1).stderr)
        null, = report["unit"]["null_arguments"]
        self.assertEqual((null["function"], null["parameter"]), ("queue_pop", "q"))
        self.assertIn("queue_pop(NULL)", (self.dir / null["source"]).read_text())
        self.call("clang", "-w", "-fsanitize=fuzzer,address", "queue.c", "-o", "fuzzer",
                  *(self.dir / report["unit"]["harness"]).glob("*.c"))
        crash = self.call("./fuzzer", self.dir / finding["test"] / "stdin", expect=1)
        self.assertIn("in message_new", crash.stderr)

    def test_it_writes_tests_findings_and_rules_that_can_be_corrected(self):
        self.write("broken.h", "int missing(unknown_t x);\n")
        self.write("more.h", "int undefined(void);\n")
        command = [*OPTIONS, "queue.h", "broken.h", "more.h", "--", "queue.c"]
        report = self.report("unit", *command, expect=1)
        unit = report["unit"]
        self.assertEqual([each["function"] for each in unit["left_out"]],
                         ["queue_log", "undefined"])
        self.assertIn("does not link", unit["left_out"][1]["why"])
        self.assertRegex(unit["gaps"][0], "broken.h does not parse: .*unknown_t")
        self.check_tests(unit)
        self.check_findings(report)

        rules = (self.dir / unit["rules"]).read_text()
        for rule in ("queue_push m object kept\n", "message_new size length bytes\n",
                     "queue_peek q object nullable\n", "digest_init d fresh\n"):
            self.assertIn(rule, rules)
        rules = "\ufeff" + rules.replace("_write call", "_write skip").replace("\n", "\r\n")
        self.write(unit["rules"], rules)
        self.write("more.rules", "message_new bytes buffer\nmessage_new size number 1..1\n")
        resumed = self.pathsmith("unit", "--resume", "--rules", "more.rules", *command,
                                 expect=0).stdout
        self.assertIn("crash-001/finding.c: the rules no longer allow", resumed)
        self.assertIn("queue_write: its rule is skip", resumed)
        self.assertNotIn("queue_write", (self.dir / unit["file"]).read_text())
        self.assertEqual((self.dir / unit["rules"]).read_bytes(), rules.encode())

        self.pathsmith("report", "-t", "1s", "pathsmith-out")
        self.assertIn("message_new", (self.dir / "pathsmith-out/report.html").read_text())


class StylesTest(UnitCase):
    def test_each_style_is_called_rightly_and_each_fault_is_one_finding(self):
        shutil.copytree(ROOT / "tests/programs/styles", self.dir, dirs_exist_ok=True)
        report = self.report("unit", *OPTIONS, "styles.h", "--", "styles.c", expect=1)
        unit, findings = report["unit"], report["findings"]
        self.assertEqual(sorted((each["function"], each["repeats"]) for each in findings),
                         [("bad_hex", True), ("bad_key", True), ("bad_leak", True)])
        self.assertEqual([each["function"] for each in unit["left_out"]
                          if not each["function"].startswith("bad_")], ["trace_of"])
        text = (self.dir / unit["file"]).read_text()
        for expected in (r"ring_push\(&ring\)", r"CHECK_INT\(halves1.low, 2\)", r"text_free\(text1",
                         r"count_commas\(begin, begin \+ \d", r'CHECK_TEXT\(text, "reported"\)',
                         r"CHECK_ARRAY\(a, \(int\[\]\)\{", r"\n    next_ticket\(\);"):
            self.assertRegex(text, expected)
        self.assertNotRegex(text, r"ring_push[^}]*count_commas|count_commas[^}]*ring_push")
        printed = self.build_and_run("gcc", unit["file"], "styles.c").stdout
        self.assertEqual(len(re.findall("^ok ", printed, re.M)), unit["tests"])


class NarrowTest(UnitCase):
    def test_function_and_rules_narrow_it_on_a_library_that_is_built_already(self):
        self.write("rules", "message_new size number 0..0\nmessage_new bytes buffer # Padded.\n")
        self.compile(self.dir / "queue.c", "-c", name="queue.o")
        unit = self.report("unit", "--seed", 1, "-n", 30, "--rules", "rules", "--function",
                           "digest_a*", "queue.h", "--", "queue.o", expect=0)["unit"]
        self.assertEqual(unit["gaps"], [])
        text = (self.dir / unit["file"]).read_text()
        self.assertEqual(set(re.findall(r"\b((?:queue|message|digest)_\w+)\(", text)),
                         {"digest_init", "digest_add", "digest_end", "message_new", "message_free"})
        self.assertEqual(set(re.findall(r"message_new\(\w+, (\d+)", text)), {"0"})

    def test_a_mistake_is_named_before_any_folder_is_made(self):
        self.write("broken.h", "int missing(unknown_t x);\n")
        self.write("empty.h", "#include <string.h>\n")
        self.write("bad.c", "int x = ;\n")
        for words, rules, cause in [
                (["queue.h"], "", "unit needs a header"),
                (["gone.h", "--", "queue.c"], "", "cannot read gone.h"),
                (["broken.h", "--", "queue.c"], "", "broken.h does not parse.*unknown_t"),
                (["empty.h", "--", "queue.c"], "", "declare no function"),
                (["queue.h", "--", "bad.c"], "", "bad.c:1:9: error"),
                (["--function", "stack_*", "queue.h", "--", "queue.c"], "", "no such function"),
                (["queue.h", "--"], "\nqueue_pip call", "rules, line 2: .*no function queue_pip"),
                (["queue.h", "--"], "queue_pop p object", 'no parameter "p"'),
                (["queue.h", "--"], "queue_pop q string", "does not fit"),
                (["queue.h", "--"], "message_new size number 9..1", "no range"),
                (["queue.h", "--"], "format 2", "later Pathsmith")]:
            with self.subTest(cause):
                self.write("rules", rules)
                done = self.pathsmith("unit", "--rules", "rules", *words, expect=2)
                self.assertRegex(done.stderr, cause)
                self.assertFalse((self.dir / "pathsmith-out").exists())
