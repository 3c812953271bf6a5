"""Fields behind a checksum are solved for and mutated, and what is kept has its checksums right."""

import zlib

from support import Case

CRC = """#include <stddef.h>
#include <stdint.h>
uint32_t crc(const uint8_t *bytes, size_t size) {
    static uint32_t table[256];
    for (uint32_t i = 0, c; !table[255]; table[i++] = c)
        for (int k = (c = i, 0); k < 8; k++) c = c >> 1 ^ (c & 1 ? 0xedb88320 : 0);
    uint32_t c = ~0u;
    while (size--) c = table[(c ^ *bytes++) & 255] ^ c >> 8;
    return ~c; }
"""

# A chunk has a length, so many bytes, and their CRC. `secret` is a test that nothing can solve.
CHUNKS = """#include <pathsmith.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>
uint32_t crc(const uint8_t *bytes, size_t size);
PATHSMITH_SKIP static int secret(const uint8_t *at) { return at[2] % 64 == 3 && at[3] > 200; }
static int is_damaged(const uint8_t *at, size_t size) {
    const uint8_t *sum = at + size;
    return crc(at, size) != ((uint32_t)sum[0] << 24 | sum[1] << 16 | sum[2] << 8 | sum[3]); }
int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    for (int number = 0; size >= 5 && data[0] >= 8 && data[0] <= size - 5; number++) {
        const uint8_t *body = data + 1;
        if (is_damaged(body, data[0])) return 0;
        if (number == 1 && memcmp(body, "DEEPDEEP", 8) == 0) abort();
        if (number == 2 && secret(body)) abort();
        size -= data[0] + 5; data += data[0] + 5; }
    return 0; }
"""


def chunk(body):
    return bytes([len(body)]) + body + zlib.crc32(body).to_bytes(4, "big")


class Checksums(Case):
    def confirm(self, report, count, *sources):
        self.assertEqual((len(report["findings"]), report["unconfirmed"]), (count, 0), report)
        other = self.compile(*sources, "-w", cc="clang")
        for finding in report["findings"]:
            self.pathsmith("replay", finding["test"], "--", other, expect=1)

    def test_a_field_behind_a_sum_of_the_program_s_own_with_no_seed(self):
        sums = {"crc": "crc(in.body, 12)", "fletcher": "fletcher(in.body)"}
        for name, total in sums.items():
            source = CRC + """#include <stdlib.h>
                #include <string.h>
                #include <unistd.h>
                static uint16_t fletcher(const uint8_t *bytes) {
                    unsigned low = 1, high = 0;
                    for (int i = 0; i < 12; i++)
                        high = (high + (low = (low + bytes[i]) % 251)) % 251;
                    return high << 8 | low; }
                int main(void) {
                    struct { uint8_t body[12]; uint32_t sum; } in;
                    if (read(0, &in, sizeof in) != sizeof in || TOTAL != in.sum) return 0;
                    if (!memcmp(in.body, "CHNK", 4) && *(uint32_t *)(in.body + 4) == 77777) abort();
                }""".replace("TOTAL", total)
            with self.subTest(name):
                report = self.report("run", "--seed", 1, "-j", 1, "-n", 500, "--stdin", 16,
                                     "-o", name, "--", self.compile(source, "-w"))
                self.confirm(report, 1, source)

    def search_chunks(self, *options):
        library = self.compile(CRC, "-c", cc="gcc", name="crc.o")
        program = self.compile(CHUNKS, library, "-w", "-fsanitize=fuzzer")
        bodies = [b"first chunk", b"second one", b"the third"]
        seed = self.write("seed", b"".join(map(chunk, bodies)))
        return self.report("run", "--seed", 1, "-j", 1, "-n", 1500, "--stdin", 64, "-i", seed,
                           *options, "--", program)

    def test_solutions_and_mutants_get_past_a_library_s_crc(self):
        report = self.search_chunks()
        self.confirm(report, 2, CHUNKS, "crc.o", "-fsanitize=fuzzer")
        self.assertEqual(report["branches_covered"], report["branches_total"])

    def test_without_the_repairs_neither_does(self):
        self.assertEqual(self.search_chunks("--without", "checksums")["findings"], [])
