/* Parses text a byte at a time, as strtol, strtod and scanf do, with a hidden branch for each test.
 * So the form of a number is on the path, and its value is a term of its digits. */
#pragma once

#include "runtime/libc/reading.h"

struct reader {
    struct cursor cursor;
    uint32_t site;
    uint64_t left;     /* How many more bytes the field may take. */
    bool takes_binary; /* An integer may start with 0b, as in C23. */
};

/* The kinds of test, which have a branch each. */
enum reader_test {
    TEST_END,
    TEST_SPACE,
    TEST_MINUS,
    TEST_PLUS,
    TEST_ZERO,
    TEST_HEX,
    TEST_POINT,
    TEST_EXPONENT,
    TEST_OVERFLOW,
    TEST_DIGIT,
    TEST_MEMBER,
    TEST_BINARY,
    TEST_COUNT,
};

struct number {
    bool is_valid; /* It has a digit. */
    struct term value;
};

#pragma GCC visibility push(hidden)

/* Whether the field has another byte. */
bool reader_has_more(const struct reader *reader);
/* The next byte, or 0 at the end. */
struct term reader_peek(const struct reader *reader);
/* Moves on by a byte if `condition` holds of it. `position` is as for text_decide. */
bool reader_accept(struct reader *reader, enum reader_test test, size_t position,
                   struct term condition);

struct term reader_is_space(struct term byte);
void reader_skip_spaces(struct reader *reader);

/* As strtol or strtoul, but with no spaces first. `base` is 0, or 2 to 36. */
struct number reader_integer(struct reader *reader, uint32_t base, bool is_signed);
/* As strtod, but with no spaces first. The value may be off in its last bits, and is a concrete 0
 * for a form that has no model. */
struct number reader_real(struct reader *reader);
/* Makes such a value agree with `result`, which is the float or the double that libc gave. */
struct term reader_fit_real(struct term real, struct term result);

#pragma GCC visibility pop
