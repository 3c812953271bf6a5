/* What a POSIX regular expression asks of a text, as far as that helps to make one that matches. */
#pragma once

#include "runtime/libc/text.h"

enum { PATTERN_SAMPLES = 4, LONGEST_SAMPLE = 48 };

struct byte_bits {
    uint64_t words[BYTE_VALUES / 64];
};

/* Any text matches that has a byte of each of these sets in turn. */
struct sample {
    struct byte_bits sets[LONGEST_SAMPLE];
    uint32_t length; /* It may be more than there is room for. */
    bool ends_text;
};

struct pattern {
    struct sample samples[PATTERN_SAMPLES];   /* They take different alternatives and counts. */
    _Alignas(8) uint8_t classes[BYTE_VALUES]; /* Equal for bytes that it does not tell apart. */
};

static inline bool byte_bits_has(const struct byte_bits *set, uint32_t byte)
{
    return set->words[byte / 64] >> byte % 64 & 1;
}

/* `text` is one that regcomp has taken, with these flags. Back-references and the edges of words
 * are passed over, so a sample may fail to match. */
__attribute__((visibility("hidden"))) void pattern_read(struct pattern *pattern, const char *text,
                                                        int flags);
