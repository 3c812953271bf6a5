/* Misuses of memory that a run sees for itself, and survives. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

enum region { REGION_HEAP, REGION_STACK, REGION_GLOBAL, REGION_COUNT };

enum violation_kind {
    VIOLATION_OVERFLOW = 1,
    VIOLATION_MEMBER, /* It left an array that is a member of a struct. */
    VIOLATION_USE_AFTER_FREE,
    VIOLATION_DOUBLE_FREE,
    VIOLATION_BAD_FREE,
    VIOLATION_LEAK,
};

enum { HISTORY_DEPTH = 12 };

/* Return addresses, innermost first, up to a 0. */
struct history {
    uint64_t allocated[HISTORY_DEPTH], freed[HISTORY_DEPTH];
};

struct violation {
    uint32_t kind, region, is_write;
    uint32_t is_sanitized; /* A sanitizer may report the same, on another input. */
    uint64_t size;         /* Of the access. */
    int64_t offset;        /* From the start of the object. */
    uint64_t object_size;
    char name[120]; /* Of the object, if it has one. */
    struct history history;
};

/* A suspicion stands for one kind of violation at one place, and is never 0. An ordinary run lists
 * its suspicions. Only a run that is examined for one of them makes it a finding. */
typedef uint32_t suspicion;

enum { MAX_SUSPICIONS = 16, SUSPICION_OF_WRITE = 8, SUSPICION_SITE_SHIFT = 4 };

/* A sanitizer's redzone confirms a miss of at most so many bytes, in any build. */
enum { NEAR_BYTES = 16 };

static inline bool violation_is_near(int64_t offset, uint64_t object_size)
{
    return (uint64_t)offset + NEAR_BYTES < object_size + 2 * NEAR_BYTES;
}

static inline suspicion suspicion_of(enum violation_kind kind, bool is_write, uint32_t site)
{
    return site << SUSPICION_SITE_SHIFT | (is_write ? SUSPICION_OF_WRITE : 0) | kind;
}

static inline bool suspicion_corrupts(suspicion suspected)
{
    const uint32_t kind = suspected % SUSPICION_OF_WRITE;
    return suspected & SUSPICION_OF_WRITE || kind == VIOLATION_DOUBLE_FREE ||
           kind == VIOLATION_BAD_FREE;
}

static inline bool suspicion_is_leak(suspicion suspected)
{
    return suspected % SUSPICION_OF_WRITE == VIOLATION_LEAK;
}
