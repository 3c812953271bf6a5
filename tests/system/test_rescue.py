"""Under AddressSanitizer a harness's process outlives its failed runs, and no result suffers."""

from support import Case

# `hide` keeps the solver out, so that all is found by mutants. Each new process adds to the log.
HARNESS = """#include <pathsmith.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
PATHSMITH_SKIP static unsigned hide(unsigned value) { return value; }
static volatile char sink;
static void note_process(void) { static int is_noted; FILE *log;
    if (!is_noted++ && (log = fopen("log", "a"))) { fputc('.', log); fclose(log); } }
int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    if (size < 4) return 0;
    const unsigned a = hide(data[0]), b = hide(data[1]);
    char *block = calloc(8, 1);
%s
    free(block);
    return 0; }
"""


class Rescue(Case):
    def search(self, body, executions=300):
        log = self.write("log", "")
        report = self.report("run", "--seed", 1, "-j", 1, "-n", executions, "--stdin", 8,
                             "--without", "ranked,hill-climbing,flips,keywords,exhaustive",
                             "-i", self.write("seed", "\0\0\0\0"), "--allow", log,
                             "--",
                             self.compile(HARNESS % body, "-w", "-fsanitize=fuzzer,address"))
        self.assertEqual(report["unconfirmed"], 0)
        self.processes = len(log.read_text())
        return report

    def causes(self, report):
        return sorted((int(finding["location"].split(":")[-1]) - 14, finding["heading"])
                      for finding in report["findings"])

    def test_rare_faults_are_told_from_one_that_half_of_the_runs_have(self):
        report = self.search("""note_process();
            if (a % 2) sink = block[8 + b % 4];
            if (a == 20 && b > 100) memset(block, 0, b);
            if (a == 40 && b > 100) sink = *(char *)(uintptr_t)b;
            if (a == 60) sink = (char)(a / (b / 200));
            if (a == 80 && b > 100) { free(block); sink = *block; }""", 600)
        self.assertEqual(self.causes(report), [
            (1, "heap-buffer-overflow"), (2, "heap-buffer-overflow"), (3, "SIGSEGV"),
            (4, "SIGFPE"), (5, "heap-use-after-free")])
        self.assertLess(self.processes, report["fast_executions"] / 8)

    def test_what_an_abandoned_run_leaves_half_done_is_no_finding(self):
        report = self.search("""static int is_busy; if (is_busy++) abort();
            if (a % 2) sink = block[8 + b % 4];
            is_busy = 0;""")
        self.assertEqual(self.causes(report), [(1, "heap-buffer-overflow")])

    def test_with_no_sanitizer_most_runs_that_ask_for_a_huge_block_end_there(self):
        log = self.write("log", "")
        source = HARNESS % """if (a % 8 == 1) { char *volatile huge = malloc(512 << 20);
            FILE *log = fopen("log", "a"); fputc('.', log); fclose(log); free(huge); }"""
        report = self.report("run", "--seed", 1, "-n", 100, "--stdin", 8, "--allow", log,
                             "-i", self.write("seed", "\0\0\0\0"), "--",
                             self.compile(source, "-w", "-fsanitize=fuzzer"))
        self.assertEqual(report["findings"], [])
        self.assertGreater(report["fast_executions"], 4000)
        self.assertLess(len(log.read_text()), report["fast_executions"] / 100)

    def test_a_fault_behind_a_large_block_is_found(self):
        report = self.search("""char *large = malloc(8 << 20);
            if (a > 200) sink = large[(8 << 20) + b % 8];
            free(large);""", 100)
        self.assertEqual(self.causes(report), [(1, "heap-buffer-overflow")])
