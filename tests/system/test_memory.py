"""Misuses of memory are solved for and seen on a build with no sanitizer, and nothing else is."""

import json
import os
import shutil

from support import Case

PRELUDE = """#define _GNU_SOURCE
#include <assert.h>
#include <malloc.h>
#include <pthread.h>
#include <setjmp.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>
static uint32_t take(void) { uint32_t x = 0; if (read(0, &x, 4) != 4) exit(0); return x; }
#line 1
"""


class MemoryCase(Case):
    def search(self, source, *options, flags=(), executions=400):
        program = self.compile(PRELUDE + source, "-w", *flags)
        return self.report("run", "--seed", 1, "-j", 1, "-n", executions, "--stdin", 16, *options,
                           "--", program)

    def summaries(self, report):
        return sorted((finding["heading"], int(finding["location"].rsplit(":", 1)[1]))
                      for finding in report["findings"])

    def find(self, source, heading, line, confirmed_by=("-fsanitize=address",)):
        """The solver alone finds just this, and gcc's build fails on the input too."""
        report = self.search(source, "--without", "mutation")
        self.assertEqual(self.summaries(report), [(heading, line)], report["findings"])
        (finding,) = report["findings"]
        other = self.compile(PRELUDE + source, "-w", *confirmed_by, cc="gcc")
        self.pathsmith("replay", finding["test"], "--", other, expect=1)
        return finding


class Solved(MemoryCase):
    def test_an_index_into_a_heap_block(self):
        finding = self.find("""int main(void) {
            int *table = calloc(1000, sizeof *table);
            uint32_t i = take() - 7000000;
            return i <= 1000 ? table[i] : 0; }""", "heap-buffer-overflow", 4)
        place = finding["object"].pop("allocated")
        self.assertTrue(place.endswith("program.c:2"), place)
        self.assertEqual(finding["object"], {
            "name": "a heap block", "size": 4000, "offset": 4000, "access": "read",
            "access_size": 4, "allocated_in": "main", "freed": None})
        self.assertEqual(finding["detail"], "read of 4 bytes ends 4 bytes past a heap block "
                                            f"(4000 bytes), allocated at {place}")

    def test_an_accessor_is_tested_for_each_of_its_callers(self):
        self.find("""static char *table;
            static int at(uint32_t i) { return table[i]; }
            int main(void) {
                int sum = !(table = calloc(1000, 1));
                uint32_t safe = take(), unsafe = take() - 7000000;
                for (int i = 0; i < 20 && safe < 900; i++) sum += at(safe + i);
                return safe < 900 && unsafe <= 1000 ? at(unsafe) : sum; }""",
                  "heap-buffer-overflow", 2)

    def test_an_index_before_a_block(self):
        finding = self.find("""int main(void) {
            char *text = calloc(64, 1);
            int i = take() ^ 0x5a5a5a5a;
            if (i >= -1 && i < 64) text[i] = 1; }""", "heap-buffer-overflow", 4)
        self.assertIn("write of 1 byte starts 1 byte before", finding["detail"])

    def test_an_index_that_jumps_over_the_redzone(self):
        finding = self.find("""int main(void) {
            char *text = calloc(16, 1), *other = calloc(4096, 1);
            uint32_t i = take() - 555555;
            if (i >= 16 && (i < 2000 || i > 2001)) return 0;
            #ifdef ASSERTS
            assert(i < 16);
            #endif
            return text[i] + *other; }""", "heap-buffer-overflow", 8, ["-DASSERTS"])
        self.assertIn(finding["object"]["offset"], (2000, 2001))

    def test_a_size_that_wraps(self):
        finding = self.find("""int main(void) {
            uint32_t count = take(), bytes = count * 24;
            if (!count || bytes > 4096 || !bytes) return 0;
            char *block = malloc(bytes);
            memset(block, 0, 24); return *block; }""", "heap-buffer-overflow", 5)
        self.assertLess(finding["object"]["size"], 24)

    def test_a_size_that_is_too_small_for_a_plain_store(self):
        self.find("""int main(void) {
            uint32_t size = take() - 900000;
            if (size < 100 || size > 5000) return 0;
            volatile char *block = malloc(size);
            block[100] = 1; }""", "heap-buffer-overflow", 5)

    def test_the_length_of_a_copy(self):
        finding = self.find("""static char from[4096];
            static void keep(char *to, uint32_t size) { if (size <= 301) memcpy(to, from, size); }
            int main(void) { char line[300]; keep(line, take() ^ 0x77777777); }""",
                            "stack-buffer-overflow", 2)
        self.assertIn("ends 1 byte past the local 'line' of main (300 bytes)", finding["detail"])

    def test_the_length_of_what_is_written_out(self):
        self.find("""int main(void) {
            char *reply = calloc(500, 1);
            uint32_t size = take() - 123456;
            if (size <= 501) fwrite(reply, 1, size, stdout); }""", "heap-buffer-overflow", 4)

    def test_a_global_through_a_pointer(self):
        finding = self.find("""static short counts[77];
            static void count(short *table, uint32_t i) { if (i <= 77) table[i]++; }
            int main(void) { count(counts, take() + 424242); }""", "global-buffer-overflow", 2)
        self.assertEqual(finding["object"]["name"], "the global 'counts'")

    def test_an_array_of_variable_length(self):
        self.find("""int main(void) {
            uint32_t size = take() - 31337;
            if (size < 50 || size > 900) return 0;
            volatile char line[size];
            line[50] = 0; }""", "stack-buffer-overflow", 5)

    def test_a_local_that_is_no_array(self):
        self.find("""int main(void) {
            struct { int a, b; } header;
            uint32_t size = take() - 99999;
            if (size <= 9) read(0, &header, size); }""", "stack-buffer-overflow", 4)

    def test_an_index_into_a_member(self):
        self.find("""int main(void) {
            struct { int slots[10]; int owner; } table = {0};
            uint32_t i = take() - 808080;
            if (i <= 10) table.slots[i] = 1; return table.owner; }""", "intra-object-overflow", 4,
                  ["-fsanitize=bounds", "-fno-sanitize-recover"])

    def test_a_string_in_a_member(self):
        self.find("""int main(void) {
            char line[17] = {0}; struct { char name[8], rest[64]; } entry = {0};
            if (fread(line, 1, 16, stdin) && line[0] == 'K')
                strcpy(entry.name, line);
            return puts(entry.name) < 0; }""", "intra-object-overflow", 4,
                  ["-O2", "-D_FORTIFY_SOURCE=2"])

    def test_a_string_that_overflows_is_blamed_at_the_copy(self):
        self.find("""int main(void) {
            char line[17] = {0}, name[8];
            if (read(0, line, 16) > 0 && strlen(line) <= 9)
                strcpy(name, line);
            return 0; }""", "stack-buffer-overflow", 4)

    def test_a_harness_that_reads_past_its_input(self):
        report = self.search("""int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
            return size >= 9 && !memcmp(data, "magic", 5) && data[9] == 7; }""",
                             "--without", "mutation", flags=["-fsanitize=fuzzer"])
        (finding,) = report["findings"]
        self.assertIn("past the harness's input (9 bytes)", finding["detail"])

    def test_a_sanitized_build_is_solved_for_too(self):
        report = self.search("""int main(void) {
            int *table = calloc(1000, sizeof *table);
            uint32_t i = take() - 7000000, entry = i <= 1000 ? table[i] : 0;
            free(table); return entry; }""", "--without", "mutation", flags=["-fsanitize=address"])
        self.assertEqual(self.summaries(report), [("heap-buffer-overflow", 3)])


class Lifetimes(MemoryCase):
    def test_a_use_after_free_names_both_places_past_a_wrapper(self):
        finding = self.find("""static void *xmalloc(size_t size) { return malloc(size); }
            int main(void) {
                int *state = xmalloc(40); *state = 0;
                if (take() == 0xfeedface) free(state);
                int *other = malloc(40); *other = 1;
                return *state; }""", "heap-use-after-free", 6)
        self.assertEqual([finding["object"][key][-2:] for key in ("allocated", "freed")],
                         [":3", ":4"])

    def test_a_freed_string_that_is_printed(self):
        self.find("""int main(void) {
            char *name = strdup("name");
            if (take() == 0xfeedface) free(name);
            printf("%d %s\\n", 1, name); }""", "heap-use-after-free", 4)

    def test_a_pointer_that_realloc_has_left_behind(self):
        self.find("""int main(void) {
            char *old = calloc(8, 1);
            if (take() == 0xfeedface) realloc(old, 9);
            return *old; }""", "heap-use-after-free", 4)

    def test_a_double_free(self):
        self.find("""int main(void) {
            char *block = malloc(2000), *guard = malloc(8);
            if (take() == 0xfeedface) free(block);
            free(block); }""", "double-free", 4)

    def test_a_free_of_what_is_no_block(self):
        self.find("""int main(void) {
            char *block = malloc(32);
            free(take() == 0xfeedface ? block + 16 : block); }""", "bad-free", 3)


class Reporting(MemoryCase):
    SHALLOW = """int main(void) {
        char *text = calloc(8, 1);
        volatile char always = text[8];
        if (take() == 0xfeedface)
            text[9] = 1;
        if (take() == 0xdecafbad)
            puts("deep"); }"""

    def test_one_that_every_run_has_hides_neither_another_nor_the_tests(self):
        report = self.search(self.SHALLOW)
        self.assertEqual(self.summaries(report),
                         [("heap-buffer-overflow", 3), ("heap-buffer-overflow", 5)])
        tests = [file.read_bytes() for file in self.dir.glob("*/tests/*/stdin")]
        self.assertIn(0xdecafbad.to_bytes(4, "little"), [test[4:8] for test in tests])
        self.assertNotIn(0xfeedface.to_bytes(4, "little"), [test[:4] for test in tests])

    def test_what_follows_from_a_violation_is_not_another(self):
        report = self.search("""int main(void) {
            struct { char name[8]; uint8_t kind; } record = {0}; static char kinds[4];
            uint32_t i = take() - 70000;
            if (i <= 8) record.name[i] = 9;
            return kinds[record.kind]; }""")
        self.assertEqual(self.summaries(report), [("intra-object-overflow", 4)])

    def test_a_near_miss_is_kept_beside_a_wide_one(self):
        source = """int main(void) {
            static char table[64]; uint32_t i = take();
            return i < 4000 ? table[i] : 0; }"""
        [finding] = self.search(source, "-i", self.write("seed", "\0\x0f\0\0"))["findings"]
        indices = [int.from_bytes(file.read_bytes()[:4], "little")
                   for file in (self.dir / finding["test"]).rglob("stdin")]
        self.assertTrue(any(64 <= index < 80 for index in indices), indices)

    def test_each_function_that_reads_a_string_checks_it(self):
        calls = ["atoi(text)", "strtod(text, 0)", 'strstr(text, "z")', 'strspn(text, "1234")',
                 'strpbrk(text, "z")', 'memmem(text, 5, "z", 1)', 'sscanf(text, "%c", room.a)',
                 'snprintf(room.a, 12, "%d", 123456789)']
        report = self.search("""int main(void) { struct { char a[8]; int b; } room;
            char *text = memcpy(malloc(4), "1234", 4); switch (take()) {\n""" + "\n".join(
            f"case {777 * (i + 1)}: {call}; break;" for i, call in enumerate(calls)) + "}}",
            flags=["-D_GNU_SOURCE"])
        self.assertEqual([line for _, line in self.summaries(report)], list(range(3, 11)))

    def test_the_checks_can_be_turned_off(self):
        self.assertEqual(self.search(self.SHALLOW, "--no-memory-checks")["findings"], [])

    def test_replay_repeats_it_and_a_later_run_sees_it_mended(self):
        source = """int main(void) {
            char *text = calloc(SIZE, 1);
            return take() == 0xfeedface ? text[8] : 0; }"""
        (finding,) = self.search(source, "-o", "old", flags=["-DSIZE=8"])["findings"]
        done = self.pathsmith("replay", finding["test"], expect=1)
        self.assertIn("crash by heap-buffer-overflow", done.stderr)
        for size, is_mended in ((8, False), (9, True)):
            report = self.search(source, "-i", "old", "-o", size, flags=[f"-DSIZE={size}"])
            self.assertEqual([old["mended"] for old in report["earlier_findings"]], [is_mended])
        self.pathsmith("replay", finding["test"], expect=0)

    def test_the_user_chooses_which_kinds_fail_the_run(self):
        program = self.compile(PRELUDE + "int main(void) { if (take() == 77) abort(); }")
        for number, (kinds, status) in enumerate((("crash,leak", 1), ("hang", 0), ("none", 0))):
            done = self.pathsmith("run", "-n", 50, "--stdin", 4, "--fail-on", kinds, "--json",
                                  "-o", number, "--", program, expect=status)
            self.assertEqual(len(json.loads(done.stdout)["findings"]), 1)
        done = self.pathsmith("run", "--fail-on", "bugs", "--", program, expect=2)
        self.assertIn('there is no kind "bugs"', done.stderr)


class NoFalseAlarms(MemoryCase):
    def assert_clean(self, source, *flags):
        report = self.search(source, flags=flags, executions=200)
        self.assertEqual((report["findings"], report["unconfirmed"]), ([], 0))

    def test_blocks_that_other_code_frees_and_takes_again(self):
        library = self.compile("""#include <stdlib.h>
            void drop(void *block) { free(block); }
            void *make(size_t size) { return malloc(size); }""", "-shared", "-fPIC", cc="gcc",
                               name="libother.so")
        self.assert_clean("""void drop(void *), *make(size_t);
            int main(void) {
                for (size_t size = 1; size < 100; size++) {
                    drop(malloc(size));
                    char *again = make(size + 16);
                    for (size_t i = 0; i < size + 16; i++) again[i] = 1;
                    free(again);
                }
                size_t room = 2; char *line = malloc(room);
                if (getline(&line, &room, stdin) > 0) memset(line, 0, room);
                free(line); }""", library)

    def test_a_miss_beyond_a_sanitizers_redzone_is_the_same_finding(self):
        report = self.search("""int main(void) { char *block = calloc(48, 1), *next = calloc(48, 1);
            const int value = block[take() & 1 ? 48 : next - block];
            free(block); free(next); return value; }""",
                             flags=["-fsanitize=address"], executions=20)
        self.assertEqual(self.summaries(report), [("heap-buffer-overflow", 2)])

    def test_locals_of_sibling_scopes_under_a_sanitizer(self):
        source = """static void set(void *at, int size) { while (size--) ((char *)at)[size] = 1; }
            __attribute__((no_sanitize("address"))) int main(void) {
                { char x; set(&x, 1); } { long y; set(&y, 8); } { int z; set(&z, 4); }
                { char line[16] = {0}; if (fgets(line, sizeof line, stdin)) puts(line); } }"""
        for sanitizer in ("address", "memory"):
            self.assert_clean(source, f"-fsanitize={sanitizer}")
            shutil.rmtree(self.dir / "pathsmith-out")

    def test_a_string_over_a_whole_global_or_into_a_padded_last_member(self):
        self.assert_clean("""static struct { char magic[4], rest[28]; } header;
            struct __attribute__((aligned(16))) message { int size; char text[4]; };
            int main(void) {
                struct message *message = malloc(sizeof *message + 64);
                strcpy(message->text, "a longer text");
                message->text[take() % 40] = 0;
                strncpy((char *)&header, "RIFFabcdefgh", sizeof header); }""")

    def test_an_aligned_word_whose_bytes_past_the_end_are_masked_off(self):
        source = """int main(void) {
            uint32_t *key = calloc(10, 1);
            return (key[2] & MASK) == take(); }"""
        self.assert_clean(source, "-DMASK=0xffff")
        shutil.rmtree(self.dir / "pathsmith-out")
        self.assertEqual(self.summaries(self.search(source, flags=["-DMASK=0xffffff"])),
                         [("heap-buffer-overflow", 3)])

    def test_all_of_a_block_that_is_usable(self):
        self.assert_clean("""int main(void) {
            char *block = malloc(take() % 64); memset(block, 0, malloc_usable_size(block)); }""")

    def test_frames_that_a_library_has_jumped_out_of(self):
        library = self.compile("""#include <setjmp.h>
            static jmp_buf back;
            void fail(void) { longjmp(back, 1); }
            void attempt(void (*test)(void)) { if (!setjmp(back)) test(); }""", "-c", cc="gcc",
                               name="framework.o")
        self.assert_clean("""void fail(void), attempt(void (*)(void));
            static void first(void) { char a[3] = "", b[21] = ""; puts(a); puts(b); fail(); }
            static void second(void) {
                struct { long a, b, c, d, e, f, g, h, i, j, k, l; } wide = {0}, copy = wide; }
            int main(void) { take(); attempt(first); attempt(second); }""", library)

    def test_idioms_that_look_like_overflows(self):
        self.assert_clean("""struct message { int size; char text[2]; };
            static int rows[4][4];
            int main(void) {
                uint32_t i = take() % 16;
                char *first = calloc(24, 1), *second = calloc(24, 1), *from_100 = second - 100;
                struct message *message = calloc(sizeof *message + 16, 1);
                uint64_t *words = calloc(11, 1);
                char *end = second + 24;
                free(first);
                printf("%p %.2s", first, end - 2);
                return message->text[i] + from_100[100 + i] + end[-1 - (int)i] + words[1] +
                       ((int *)rows)[i]; }""")

    def test_threads_that_share_the_heap(self):
        self.assert_clean("""static void *churn(void *unused) {
                for (int i = 0; i < 3000; i++) {
                    char *block = malloc(1 + i % 200); block[i % 200] = 1; free(block); }
                return NULL; }
            int main(void) {
                pthread_t threads[3];
                if (take() != 5) return 0;
                for (int i = 0; i < 3; i++) pthread_create(&threads[i], NULL, churn, NULL);
                for (int i = 0; i < 3; i++) pthread_join(threads[i], NULL); }""", "-pthread")


class Leaks(MemoryCase):
    TWO = """static void *kept;
        static void *xmalloc(size_t size) { return malloc(size); }
        static int parse(uint32_t x) {
            char *first = xmalloc(40);
            if (x == 57721566) return -1;
            free(first);
            char *second = xmalloc(50);
            if (x == 16180339) return -1;
            free(second); return 0; }
        int main(void) { kept = malloc(9); parse(take()); }"""

    def leaks(self, sanitizer="address", **variables):
        program = self.compile(PRELUDE + self.TWO, "-w", f"-fsanitize={sanitizer}")
        self.runs = getattr(self, "runs", 0) + 1
        return json.loads(self.pathsmith(
            "run", "--json", "--seed", 1, "-j", 1, "-n", 100, "--stdin", 4, "-o", self.runs, "--",
            program, expect=(0, 1), env=os.environ | variables).stdout)

    def test_a_block_that_is_usually_kept_by_a_thread_local_or_a_large_table(self):
        report = self.search("""static __thread void *own; static void *table[20000];
            int main(void) {
                own = malloc(9);
                table[19000] = malloc(9);
                uint32_t x = take();
                if (x == 57721566) own = 0;
                if (x == 16180339) table[19000] = 0; }""", flags=["-fsanitize=address"])
        self.assertEqual(self.summaries(report), [("leak", 3), ("leak", 4)])

    def test_each_place_of_allocation_is_a_finding_that_replays(self):
        report = self.leaks()
        self.assertEqual(self.summaries(report), [("leak", 4), ("leak", 7)])
        other = self.compile(PRELUDE + self.TWO, "-w", "-fsanitize=address", cc="gcc")
        for finding in report["findings"]:
            self.assertEqual(finding["kind"], "leak")
            self.assertIn("Direct leak of",
                          (self.dir / finding["test"] / "sanitizer.txt").read_text())
            for program in ([], ["--", other]):
                replay = self.report("replay", finding["test"], *program, expect=1)
                self.assertEqual([run["outcome"] for run in replay["runs"]], ["leak"])

    def test_leak_sanitizer_alone(self):
        self.assertEqual(self.summaries(self.leaks("leak")), [("leak", 4), ("leak", 7)])

    def test_its_options_and_suppressions_are_obeyed(self):
        self.assertEqual(self.leaks(ASAN_OPTIONS="detect_leaks=0")["findings"], [])
        suppressions = self.write("leaks.supp", "leak:parse\n")
        self.assertEqual(self.leaks(LSAN_OPTIONS=f"suppressions={suppressions}")["findings"], [])

    def test_what_only_libc_or_a_live_frame_holds_is_no_leak(self):
        report = self.search("""static void leave(char *held) { exit(*held); }
            int main(void) {
                setvbuf(stdout, malloc(4096), _IOFBF, 4096);
                take(); leave(calloc(1, 1)); }""", flags=["-fsanitize=address"], executions=50)
        self.assertEqual((report["findings"], report["unconfirmed"]), ([], 0))

    def test_a_harness_that_leaks_with_no_new_branch(self):
        report = self.search("""int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
            void *blocks[2] = {malloc(8), NULL};
            uint8_t sum = 0;
            for (size_t i = 0; i < size; i++) __asm__("addb %1, %0" : "+q"(sum) : "q"(data[i]));
            free(blocks[sum / 255]); blocks[0] = NULL; return 0; }""",
                             flags=["-fsanitize=address,fuzzer"], executions=600)
        self.assertEqual(self.summaries(report), [("leak", 2)])


class UninitialisedValues(MemoryCase):
    def test_on_the_heap_and_on_the_stack(self):
        source = """int main(void) {
            uint32_t x = take(); int local, *held = malloc(4);
            if (x != 57721566) *held = 0;
            if (x != 16180339) local = 0;
            if (*held == 3) puts("three");
            if (local == 4) puts("four"); }"""
        other = self.compile(PRELUDE + source, "-w", "-fsanitize=memory", cc="clang")
        for strategy in ("auto", "dfs"):
            report = self.search(source, "-s", strategy, "-o", strategy,
                                 flags=["-fsanitize=memory", "-O2"], executions=50)
            self.assertEqual(self.summaries(report), [("use-of-uninitialized-value", 5),
                                                      ("use-of-uninitialized-value", 6)])
            for finding in report["findings"]:
                self.pathsmith("replay", finding["test"], expect=1)
                self.pathsmith("replay", finding["test"], "--", other, expect=1)

    def test_what_the_runtime_gives_a_program_is_initialised(self):
        report = self.search("""#include <time.h>
            #include <sys/random.h>
            int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
                time_t now; int drawn;
                time(&now); getrandom(&drawn, sizeof drawn, 0);
                if (now == 1 || drawn == 1 || (size > 1 && data[1] == 'x')) puts("seen");
                return 0; }""", flags=["-fsanitize=memory,fuzzer"], executions=400)
        self.assertEqual((report["findings"], report["unconfirmed"]), ([], 0))
        self.assertGreater(report["fast_executions"], 0)
