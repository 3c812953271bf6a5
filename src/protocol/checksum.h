/* A comparison between a field of the input and a value that is computed from much else of it. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

enum { MAX_CHECKSUMS = 8, MAX_VERIFICATIONS = 256 };

/* __pathsmith_checksums has a byte for each site, modulo this. Where it is 0, none is known. */
enum { CHECKSUM_FILTER_SIZE = 256 };

struct checksum {
    uint32_t site;
    uint8_t side; /* The operand that is the field. */
    uint8_t size;
    uint8_t is_big_endian;
    /* What a traced run has seen there. */
    uint8_t has_held;
    uint8_t has_repeated; /* One field was compared with two values, as at the end of a loop. */
};

struct checksum_list {
    uint32_t count;
    struct checksum items[MAX_CHECKSUMS];
};

/* A known checksum, as a fast run has met it. The run went on as if the two were equal. */
struct verification {
    uint64_t stored, computed;
    uint32_t index; /* In the list. */
};
