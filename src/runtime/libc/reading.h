/* What the ways of reading share: how far a read gets depends on the input's length. */
#pragma once

#include "runtime/libc/model.h"
#include "runtime/sources.h"

/* Where a read is about to start: in a symbolic source, in a conduit, in memory, or in none. */
struct cursor {
    const struct source *source;
    const struct conduit *conduit;
    const char *memory;
    uint64_t size; /* Of the memory; SIZE_MAX for a string, which ends at its NUL. */
    uint64_t position;
    /* What ungetc put in place of the byte at `pushed_at`. Its width is 0 if there is none. */
    struct term pushed;
    uint64_t pushed_at;
};

static inline bool cursor_is_traced(const struct cursor *cursor)
{
    return cursor->source || cursor->conduit || cursor->memory;
}

static inline struct cursor cursor_in_string(const char *text)
{
    return (struct cursor){.memory = text, .size = SIZE_MAX};
}

#pragma GCC visibility push(hidden)

/* Of what `fd` reads, with no position yet. */
struct cursor reading_cursor(int32_t fd);
/* True of a pipe and of the socket, where a position follows from what is left to read. */
bool reading_is_queue(const struct cursor *cursor);
/* Where the kernel is in what `fd` reads. */
uint64_t reading_position(const struct cursor *cursor, int32_t fd);

/* Takes the branch on whether `count` more bytes are there, and returns that. In a string, all but
 * the last must be known to be. */
bool reading_reaches(uint32_t site, const struct cursor *cursor, uint64_t count);
/* The byte at the cursor, which must be there. */
struct term reading_byte(const struct cursor *cursor);
/* Says that the `count` bytes at the cursor were copied to `buffer`. */
void reading_label(const struct cursor *cursor, const void *buffer, uint64_t count);

/* Accounts for a read of `wanted` bytes that put `got` into `buffer`, and returns that count as a
 * term. */
struct term reading_account(uint32_t site, const struct cursor *cursor, const void *buffer,
                            struct term wanted, uint64_t got);

/* Accounts for a seek by `offset` from `whence`, where `position` is the current one. Returns the
 * new position, which is symbolic only at the very end. */
struct term reading_seek(uint32_t site, const struct source *source, uint64_t position,
                         struct term offset, int32_t whence);

/* Whether a descriptor reads /dev/random or /dev/urandom. */
bool reading_is_random(int32_t fd);

#pragma GCC visibility pop
