/* An input: the bytes that the program gets from each source, and no more. */
#pragma once

#include "base/memory.h"
#include "base/random.h"
#include "input/layout.h"

/* For each source in turn, a length of 32 bits and so many bytes. It is an ARRAY, so equal inputs
 * are equal as bytes, and can be hashed and sent as they are. Start with input_clear or a copy. */
struct input {
    uint8_t *items;
    size_t count, capacity;
};

/* Makes every source empty. */
void input_clear(struct input *input, const struct layout *layout);

/* Gives each source random bytes, as many as its `random_size`. Marked variables get theirs when a
 * run asks for them. `left_out` may name one that stays empty, for a seed; the others get the same
 * either way, but no argument is then given that need not be. */
void input_draw(struct input *input, const struct layout *layout, struct random *random,
                const struct source *left_out);

static inline void input_randomise(struct input *input, const struct layout *layout,
                                   struct random *random)
{
    input_draw(input, layout, random, NULL);
}

static inline void input_copy(struct input *to, const struct input *from)
{
    ARRAY_ASSIGN(*to, from->items, from->count);
}

bool input_equals(const struct input *a, const struct input *b);

/* The bytes last until the input changes. */
size_t input_length(const struct input *input, const struct source *source);
const uint8_t *input_bytes(const struct input *input, const struct source *source);

/* False of an argument that the input leaves out. */
bool input_gives(const struct input *input, const struct source *source);
/* Of a SOURCE_COUNT. */
uint32_t input_count(const struct input *input, const struct source *count);
void input_set_count(struct input *input, const struct source *count, uint32_t value);

/* Replaces up to `removed` bytes of `source`, from `start` on, with `size` others, and moves the
 * rest along. `start` is at most the length, and `bytes` lie
 * outside the input. False if the result had to be cut to the source's capacity. */
bool input_replace(struct input *input, const struct source *source, size_t start, size_t removed,
                   const uint8_t *bytes, size_t size);

/* Replaces them all. The input gives back its room if it now needs far less. */
bool input_set(struct input *input, const struct source *source, const uint8_t *bytes, size_t size);

/* Cuts `source` to `length` bytes, or fills it up with zeros, and lets the caller write them.
 * Closing then ends a string at its first NUL. */
uint8_t *input_open(struct input *input, const struct source *source, size_t length);
void input_close(struct input *input, const struct source *source);

static inline void input_delete(struct input *input, const struct source *source, size_t start,
                                size_t count)
{
    input_replace(input, source, start, count, NULL, 0);
}

/* Inserts `count` copies of `byte`. */
void input_insert(struct input *input, const struct source *source, size_t start, size_t count,
                  uint8_t byte);

/* `input` came from `original` by overwriting bytes of `source` before `end`. This turns that into
 * an insertion: the original goes on after `end`, from its first byte that was changed. */
void input_keep_overwritten(struct input *input, const struct input *original,
                            const struct source *source, size_t end);
