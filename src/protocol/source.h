/* Where symbolic input comes from. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

enum { MAX_SOURCES = 32, MAX_INPUT_SIZE = 1 << 24 };

enum source_kind {
    SOURCE_STDIN, /* These three have a length of their own, which is input too. */
    SOURCE_FILE,
    SOURCE_SOCKET,
    SOURCE_ARG, /* These five end at their first NUL. */
    SOURCE_ENV,
    SOURCE_COUNT,     /* One byte, which says how many of the arguments that follow are given. */
    SOURCE_MESSAGES,  /* Where the socket's bytes are cut: see protocol/peer.h. */
    SOURCE_FAILURES,  /* Which calls fail: see protocol/failures.h. */
    SOURCE_VARIABLES, /* Marked variables take these bytes in turn; they end with the input. */
};

struct source {
    char name[108]; /* Of its file in a test, such as stdin, file.NAME, arg1 or env.NAME. */
    enum source_kind kind;
    uint32_t index;            /* Among the sources. */
    uint32_t offset, capacity; /* Its bytes in the input's image. */
    /* A length follows those bytes: little-endian, and no wider than the capacity needs, so that a
     * condition on the length of a small input depends on one byte. 0 if there is none. */
    uint32_t length_size;
    uint32_t random_size; /* Of a random input. Less than the capacity, if the user gave no size. */
    /* Of an argument that may be left out: how many sources after its count it comes. Of a count:
     * the most that it can be. Otherwise 0. */
    uint32_t rank;
    uint32_t failing_kinds; /* Of the failures: a bit for each kind that the search is to try. */
    uint32_t ends_run;      /* Of the variables: to ask for more than they hold does. */
};

/* What the byte of a count stands for. */
static inline uint32_t source_count_of(const struct source *count, uint8_t byte)
{
    return byte % (count->rank + 1);
}

/* The offsets of an input's image that are symbolic in a run: from `start` to before `end`. */
struct window {
    uint32_t start, end;
};

#define WHOLE_INPUT ((struct window){0, UINT32_MAX})
#define NO_WINDOW ((struct window){0, 0})

static inline bool window_is_whole(struct window window)
{
    return window.start == 0 && window.end == UINT32_MAX;
}

/* In the command line, this and a source's name stand for a symbolic argument. */
#define ARGUMENT_MARK "@pathsmith:"
#define ENV_PREFIX "env."
#define FILE_PREFIX "file."
