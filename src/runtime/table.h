/* Reads and writes through an address that depends on the input.
 *
 * Lexers, <ctype.h> and generated parsers decide by table, so the value read is kept as an entry of
 * a copy of the table. A write to a small array leaves a choice in each entry that it might have
 * hit; for larger ones see stores.h. Where neither can be done, the address is concretised. */
#pragma once

#include "runtime/term.h"

/* A table that the runtime has made itself, for a model. */
struct own_table {
    const void *entries; /* Borrowed. */
    uint32_t count, size;
    uint32_t copy; /* Where the channel has it. */
};

#pragma GCC visibility push(hidden)

/* base + index * stride, in an array of `length` elements, or of an unknown number if that is 0. */
struct term table_element(uint32_t site, struct term base, struct term index, uint64_t stride,
                          uint32_t length);
/* Call this before `value` is written at `address`. */
void table_store(uint32_t site, struct term address, struct term value);
/* The term for `value`, which was read at `address`. */
struct term table_load(uint32_t site, struct term address, uint32_t width, uint64_t value);
/* Goes on with the value of `address` as a constant, and returns it. `size` bytes are to be
 * accessed there. */
uint64_t table_concretise_range(uint32_t site, struct term address, uint64_t size);

/* Tells the engine of `count` entries of `size` bytes. Equal tables mostly share one copy. */
struct own_table table_publish(const void *entries, uint32_t count, uint32_t size);
/* `index` must lie inside the table for every input. */
struct term table_entry(const struct own_table *table, struct term index);

#pragma GCC visibility pop

static inline uint64_t table_concretise_address(uint32_t site, struct term address)
{
    return table_concretise_range(site, address, 1);
}
