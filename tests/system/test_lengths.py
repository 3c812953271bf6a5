"""Bytes are inserted into nested records, and the length fields around them are mended."""

from support import Case

# A box has a size, and then a name or further boxes. Only mutants can get through `walk`, which is
# not traced, and says how far it came. A long name in the third box down is the bug.
BOXES = """#include <pathsmith.h>
#include <stdint.h>
#include <stdlib.h>
static volatile int sink;
PATHSMITH_SKIP static size_t size_of(const uint8_t *box) { return SIZE; }
static int walk(const uint8_t *at, size_t left, int depth) {
    int longest = 0;
    while (left) {
        if (left < 5 || size_of(at) > left - 5) return -1;
        const size_t size = size_of(at);
        if (at[4] != (depth < 3 ? 'B' : 'N') || size < 4) return -1;
        for (int i = 0; i < 8; i++) sink += i;
        const int inner = depth < 3 ? walk(at + 5, size, depth + 1) : (int)size;
        if (inner < 0) return -1;
        longest = inner > longest ? inner : longest;
        at += 5 + size, left -= 5 + size; }
    return longest; }
PATHSMITH_SKIP static int is_long(int size) { return size > 40; }
int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    if (is_long(walk(data, size, 0))) abort();
    return 0; }
"""
SIZES = {"big": "(size_t)box[0] << 24 | box[1] << 16 | box[2] << 8 | box[3]",
         "little": "(size_t)box[3] << 24 | box[2] << 16 | box[1] << 8 | box[0]"}
SEEDS = 1, 2, 3  # Each has an even chance or better.


def box(order, depth=0):
    body = box(order, depth + 1) * 2 if depth < 3 else b"a name"
    return len(body).to_bytes(4, order) + (b"B" if depth < 3 else b"N") + body


class Lengths(Case):
    def search_boxes(self, order, seed, *options):
        source = BOXES.replace("SIZE", SIZES[order])
        report = self.report("run", "--seed", seed, "-n", 1000, "--stdin", 256, *options,
                             "-o", f"{order}{seed}", "-i", self.write("seed", box(order)), "--",
                             self.compile(source, "-w", "-fsanitize=fuzzer"))
        return source, report["findings"]

    def test_a_name_grows_three_boxes_down_in_either_byte_order(self):
        for order in SIZES:
            for seed in SEEDS:
                source, findings = self.search_boxes(order, seed)
                if findings:
                    break
            self.assertEqual([finding["detail"] for finding in findings], ["abort"])
            other = self.compile(source.replace("PATHSMITH_SKIP", "").replace("pathsmith", "stdio"),
                                 "-w", "-fsanitize=fuzzer", cc="clang")
            self.pathsmith("replay", findings[0]["test"], "--", other, expect=1)

    def test_without_the_stage_it_does_not(self):
        for seed in SEEDS:
            self.assertEqual(self.search_boxes("big", seed, "--without", "lengths")[1], [])
