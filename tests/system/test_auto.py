"""The default strategy of `run`: stopping early, targets, fuzzers beside it, and what it keeps."""

import json
import random

from campaigns import CampaignCase

EIGHT_PATHS = r"""
#include <pathsmith.h>
#include <stdio.h>
int main(void)
{
    unsigned char v[3];
    pathsmith_symbolic(v, sizeof v);
    for (int i = 0; i < 3; i++)
        if (v[i] == 40 + i)
            puts("hit");
}
"""

LONG_NUMBER = r"""
#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
int main(void)
{
    char line[40];
    if (fgets(line, sizeof line, stdin) && strtoll(line, NULL, 10) < 0 && errno == ERANGE)
        abort();
}
"""

# Only the child looks at the input, so the traced process has one path.
HIDDEN_PATHS = r"""
#include <stdio.h>
#include <sys/wait.h>
#include <unistd.h>
int main(void)
{
    int word = 0, status;
    read(0, &word, sizeof word);
    if (fork() == 0)
        _exit(word == 0x12345678 ? 1 : 0);
    wait(&status);
}
"""

ROUND_TRIP = r"""
#include <unistd.h>
int main(void)
{
    int word = 0, copy, ends[2];
    read(0, &word, sizeof word);
    pipe(ends);
    write(ends[1], &word, sizeof word);
    read(ends[0], &copy, sizeof copy);
    return copy == 0x12345678 ? 1 : 0;
}
"""

# The hash is built by gcc, so no solver sees through it.
HASH = r"""
unsigned hash(const char *text)
{
    unsigned sum = 0;
    while (*text)
        sum = sum * 31 + *text++;
    return sum;
}
"""
HASHED = r"""
#include <stdio.h>
#include <stdlib.h>
unsigned hash(const char *text);
int main(void)
{
    char text[17] = "";
    fread(text, 1, 16, stdin);
    if (hash(text) == WANTED)
        abort();
}
"""

# The scanner has sorted each letter before it is compared, so few can be solved for on the path.
# The keywords share syllables, and must fill the word.
KEYWORDS = r"""
#include <stdio.h>
#include <stdlib.h>
static int is(const char *word, const char *end, const char *keyword)
{
    for (; *keyword; word++, keyword++)
        if (word == end || *word != *keyword)
            return 0;
    return word == end;
}
int main(void)
{
    char text[33] = "", *end = text;
    volatile int sorts[3] = {0};
    fread(text, 1, 32, stdin);
    for (; *end >= 'a' && *end <= 'z'; end++)
        if (*end < 'i')
            sorts[0]++;
        else if (*end < 'q')
            sorts[1]++;
        else
            sorts[2]++;
    if (is(text, end, "tantamount"))
        abort();
    if (is(text, end, "mountain"))
        abort();
    if (is(text, end, "attainment"))
        abort();
}
"""

TWO_LINES = r"""#include <stdio.h>
#include <stdlib.h>
static void note(void) {
    puts("four");
}
int main(void) {
    int a = getchar(), b = getchar(), c = getchar();
    if (a == 'x' && b + c == 200)
        note();
    if (a == 'y' && b * c == 391)
        abort();
    for (int n = 0; (c = getchar()) != EOF; n++)
        if (c == n)
            puts("there are too many paths to run them all");
}
"""

FAR_END = r"""
#include <stdlib.h>
#include <string.h>
#include <unistd.h>
static char text[65536];
int main(void)
{
    ssize_t size = read(0, text, sizeof text);
    if (size > 60000 && memcmp(text, "HEAD", 4) == 0 && text[size - 1] == '$' && text[50000] == 7)
        abort();
}
"""


class Auto(CampaignCase):
    def run_auto(self, *args, program="./program"):
        return self.report("run", "--seed", 1, *args, "--", program)

    def hashed(self, wanted):
        self.call("gcc", "-c", self.write("hash.c", HASH))
        self.compile(HASHED, f"-DWANTED={wanted}", "hash.o")

    def test_it_stops_once_every_path_has_been_run(self):
        self.compile(EIGHT_PATHS)
        report = self.run_auto("-t", "1m", "-j", 2)
        self.assertEqual((report["strategy"], report["exhausted"]), ("auto", True))
        self.assertEqual(report["branches_covered"], report["branches_total"])
        summary = self.pathsmith("run", "-o", "again", "--", "./program").stdout
        self.assertIn("every feasible path has been run", summary)
        recalled = self.report("run", "-o", "again", "--resume", "--", "./program")
        self.assertEqual((recalled["exhausted"], recalled["heuristic"]),
                         (True, "again/heuristic.json"))

    def test_it_claims_no_paths_that_it_cannot_see(self):
        for name, source in (("child", HIDDEN_PATHS), ("pipe", ROUND_TRIP)):
            self.compile(source, "-w")
            self.assertFalse(self.run_auto("--stdin", 4, "-n", 400, "-o", name)["exhausted"], name)
        self.hashed(12345)
        self.assertFalse(self.run_auto("--stdin", 16, "-n", 400, "-o", "hash")["exhausted"])

    def test_it_spells_out_keywords_that_the_program_compares_itself(self):
        self.compile(KEYWORDS)
        self.write("seed", "word word")
        report = self.run_auto("--stdin", 32, "-i", "seed", "-n", 1000, "--without", "mutation")
        self.assertCountEqual([finding["location"].split(":")[1] for finding in report["findings"]],
                              ["24", "26", "28"])

    def test_it_lengthens_a_number_until_that_overflows(self):
        program = self.compile(LONG_NUMBER)
        report = self.report("run", "--seed", 1, "-n", 2000, "--stdin", 32, "--", program)
        self.assertEqual([finding["signal"] for finding in report["findings"]], ["SIGABRT"])

    def test_it_tries_the_programs_own_words(self):
        self.hashed('hash("sesame")')
        [finding] = self.run_auto("--stdin", 16)["findings"]
        self.assertEqual((self.dir / finding["test"] / "stdin").read_bytes(), b"sesame")
        without = self.run_auto("--stdin", 16, "--without", "mutation", "-n", 500, "-o", "without")
        self.assertEqual(without["findings"], [])

    def test_results_repeat_for_any_number_of_workers(self):
        program = self.machine()
        one, three = (self.run_auto("--stdin", 24, "-n", 1500, "-j", jobs, "-o", jobs,
                                    program=program) for jobs in (1, 3))
        self.assertEqual(self.figures(one), self.figures(three))
        self.assertEqual(self.kept("1"), self.kept("3"))

    def test_the_stages_add_up_to_the_campaign(self):
        report = self.run_auto("--stdin", 24, "-n", 600, "-o", "out", program=self.machine())
        stages = report["stages"]
        self.assertLessEqual({"flips", "ranked", "havoc"}, set(stages))
        for field, total in (("executions", "executions"), ("gains", "branches_covered"),
                             ("fast_executions", "fast_executions")):
            self.assertEqual(sum(row[field] for row in stages.values()), report[total])
        self.assertAlmostEqual(sum(row["cpu_seconds"] for row in stages.values()),
                               report["cpu_seconds"], delta=0.01)
        shown = self.pathsmith("show", "out").stdout
        for name, row in stages.items():
            total = row["executions"] + row["fast_executions"]
            self.assertRegex(shown, rf"(?m)^{name} +{total:,} +{row['gains']} ")

    def test_any_stage_can_be_left_out(self):
        program = self.machine()
        for name in ("flips", "ranked", "havoc", "hill-climbing"):
            report = self.run_auto("--stdin", 24, "-n", 600, "--without", name, "-o", name,
                                   program=program)
            self.assertNotIn(name, report["stages"])
            self.assertIn("havoc" if name == "ranked" else "ranked", report["stages"])
        self.assert_refused("run", "--without", "siege", "--", program, naming=["hill-climbing"])

    def test_a_heuristic_passes_from_campaign_to_campaign(self):
        program = self.machine()
        self.write("given.json", '{"format": 1, "weights": {"path_end": 1}}')
        given = self.report("show", "given.json")
        common = "--stdin", 24, "-n", 300
        self.run_auto(*common, "-o", "plain", program=program)
        self.run_auto(*common, "-o", "first", "-s", "auto", "--heuristic", "given.json",
                      program=program)
        self.assertNotEqual(self.kept("first"), self.kept("plain"))
        report = self.run_auto(*common, "-o", "second", "-i", "plain", "-i", "first",
                               program=program)
        handed_on = json.loads((self.dir / report["heuristic"]).read_text())
        self.assertEqual(handed_on, {**given, "format": 2, "model": handed_on["model"]})

    def test_it_starts_from_nothing_and_from_thousands(self):
        program = self.machine()
        self.write("empty", "")
        draw = random.Random(1)
        for number in range(2000):
            self.write(f"many/{number}", bytes(draw.choices(b"0123456789+", k=8)))
        for seeds in ("empty", "many"):
            report = self.run_auto("--stdin", 24, "-i", seeds, "-o", f"from-{seeds}",
                                   program=program)
            self.assertEqual([finding["signal"] for finding in report["findings"]], ["SIGABRT"])

    def test_it_works_on_64_kib(self):
        self.compile(FAR_END)
        self.write("seed", "")
        [finding] = self.run_auto("--stdin", 65536, "-i", "seed", "-n", 300)["findings"]
        plain = self.compile(FAR_END, cc="gcc")
        with open(self.dir / finding["test"] / "stdin") as text:
            self.call(plain, stdin=text, expect=-6)

    def test_it_reports_an_input_for_each_target_and_stops(self):
        self.compile(TWO_LINES)
        report = self.run_auto("--stdin", 40, "--target", "program.c:4", "--target",
                               f"{self.dir}/program.c:11")
        self.assertLess(report["executions"], 500)
        printing, aborting = (self.dir / target["test"] / "stdin" for target in report["targets"])
        plain = self.compile(TWO_LINES, cc="gcc")
        with open(printing) as text:
            self.assertIn("four", self.call(plain, stdin=text).stdout)
        with open(aborting) as text:
            self.call(plain, stdin=text, expect=-6)

    def test_a_resumed_campaign_steers_towards_a_new_target(self):
        self.compile("#line 200001\n" + TWO_LINES)
        self.run_auto("--stdin", 40, "--target", "program.c:200007")
        report = self.run_auto("--stdin", 40, "--target", "program.c:200011", "--resume")
        self.assertTrue(report["targets"][0]["reached"])

    def test_a_target_that_is_missed_or_wrong_is_named(self):
        self.compile(TWO_LINES)
        report = self.run_auto("--stdin", 1, "--target", "program.c:9", "-o", "short")
        self.assertEqual(report["targets"],
                         [{"target": "program.c:9", "reached": False, "test": None}])
        for target, cause in (("program.c", "FILE:LINE"), ("gram.c:4", "no code of the program"),
                              ("program.c:2", "line 2")):
            self.assert_refused("run", "--stdin", 4, "--target", target, "--", "./program",
                                naming=[target, cause])
        self.assert_refused("run", "--stdin", 4, "-s", "dfs", "--target", "program.c:4", "--",
                            "./program", naming=["--target", "-s auto"])

    def test_it_exchanges_inputs_with_a_fuzzer(self):
        secret = b"q7#Zw"
        self.hashed(sum(byte * 31 ** power for power, byte in enumerate(reversed(secret))))
        self.write("shared/main/queue/id:000000,time:0,orig:seed", secret)
        self.write("shared/main/queue/.state/id:000001", "not an input")
        self.assert_refused("run", "--stdin", 16, "--sync", "hash.c", "--", "./program",
                            naming=["--sync hash.c"])
        report = self.run_auto("--stdin", 16, "-i", self.write("seed", "a"), "--sync", "shared",
                               "--target", "program.c:10", "-t", "1m", "-j", 2)
        self.assertEqual((report["imported"], report["targets"][0]["reached"]), (1, True))
        queue = sorted((self.dir / "shared/pathsmith/queue").iterdir())
        self.assertEqual([file.name[:9] for file in queue],
                         [f"id:{number:06}" for number in range(report["tests"])])
        self.assertEqual(queue[0].read_bytes(), b"a")
        self.run_auto("--stdin", 16, "-i", "seed", "--sync", "shared", "-n", 1, "--resume")
        self.assertEqual(sorted((self.dir / "shared/pathsmith/queue").iterdir()), queue)
