/* An input is one array of bytes. The layout says which of them belong to which source. */
#pragma once

#include "base/file.h"
#include "base/random.h"
#include "protocol/source.h"

/* The sources of a program's input. Start with layout_init; it needs no teardown. */
struct layout {
    struct source sources[MAX_SOURCES]; /* The marked variables are always there, and last. */
    uint32_t count;
};

void layout_init(struct layout *layout);
/* Adds a source of up to `capacity` bytes. `variable` names a SOURCE_ENV, and is NULL otherwise.
 * Arguments are named arg1, arg2... in the order in which they are added. */
bool layout_add(struct layout *layout, enum source_kind kind, const char *variable,
                uint32_t capacity, struct error *err);
/* The first source of a kind, or NULL. */
const struct source *layout_find(const struct layout *layout, enum source_kind kind);
/* The source that a lone raw file stands for: the file, else standard input, else the first. */
const struct source *layout_main(const struct layout *layout);

/* Makes `input` an input in which every source is empty. */
void input_clear(byte_array *input, const struct layout *layout);
/* Makes `input` an input in which every source is full of random bytes, with no NUL in an argument.
 * Marked variables get theirs when a run asks for them. */
void input_randomise(byte_array *input, const struct layout *layout, struct random *random);
/* Sets what the program gets from `source`. False if that had to be cut to fit. */
bool input_set(byte_array *input, const struct source *source, const uint8_t *bytes, size_t size);
/* For a source that has a length of its own. */
void input_set_length(byte_array *input, const struct source *source, uint32_t length);
/* Brings each such length within its capacity. */
void input_clamp_lengths(byte_array *input, const struct layout *layout);

/* How many bytes the program gets from `source`. They start at input->items + source->offset. */
size_t input_length(const byte_array *input, const struct source *source);

/* A packed input has only the bytes that the program gets: for each source, a length and those. */
size_t input_packed_size(const byte_array *input, const struct layout *layout);
void input_pack(byte_array *packed, const byte_array *input, const struct layout *layout);
void input_unpack(byte_array *input, const byte_array *packed, const struct layout *layout);
/* The bytes of one of the layout's sources. */
const uint8_t *input_packed_source(const byte_array *packed, const struct layout *layout,
                                   const struct source *source, size_t *length);
