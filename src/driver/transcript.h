/* What a run does, as lines on standard output, if the environment has PATHSMITH_OBSERVE. Pathsmith
 * makes C of them. A line is the prefix, the word for an event, two numbers, and a value. */
#pragma once

#include "table.h"

#define UNIT_PREFIX "@unit "

/* X(word): its two numbers, and its value */
#define UNIT_EVENTS(X)                                                                     \
    X(call)   /* The function; and the call of the input, from 1, or 0 for tidying up */   \
    X(takes)  /* The parameter; its argument */                                            \
    X(gives)  /* The parameter, or their count for the result; what is there afterwards */ \
    X(makes)  /* The same; the object */                                                   \
    X(keeps)  /* The parameter */                                                          \
    X(has)    /* An object and its member; what that holds */                              \
    X(writes) /* A call, from 0, and its parameter; what that buffer now starts with */    \
    X(fails)  /* Of --fail: a kind of call, and which of those in this call; its manner */ \
    X(ends)   /* The blocks that are left */

enum unit_event {
#define X(word) EVENT_##word,
    UNIT_EVENTS(X)
#undef X
        EVENT_COUNT
};

/* The letter that a value starts with. Bytes follow in hexadecimal, and numbers as printf has it.
 */
enum unit_tag {
    TAG_NOTHING = '-',
    TAG_NULL = '0',
    TAG_POINTER = 'p',
    TAG_INTEGER = 'i',
    TAG_REAL = 'r',
    TAG_OBJECT = 'o',
    TAG_BYTES = 'b',
};

struct unit_datum {
    enum unit_tag tag;
    union unit_value value; /* The pointer is to the bytes. */
    size_t size;
};

bool unit_transcript_is_on(void);
/* Before a run's blocks are watched. */
void unit_transcript_begin(void);
void unit_transcribe(enum unit_event event, size_t first, size_t second, struct unit_datum datum);
/* Before anything that may crash. */
void unit_transcript_flush(void);

/* What lies at `address`, which has the slot's form and size. */
struct unit_datum unit_datum_at(const void *address, const struct unit_slot *slot);
