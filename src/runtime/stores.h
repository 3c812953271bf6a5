/* Stores at a symbolic index into an array that is too large to leave a choice in each entry.
 *
 * Such a store concretises its index, and stays *open*: a later load of another entry gets the
 * choice then. While the concretisation holds, that changes no value. Without it, the solver can
 * move the store. */
#pragma once

#include "runtime/term.h"

/* `value` goes to base + index * stride, where the index is below `count`. */
struct indexed_store {
    struct term index, value;
    uint64_t base, stride, count;
};

#pragma GCC visibility push(hidden)

/* The calls below but the first are only needed while this is true. */
extern bool stores_are_open;

void stores_open(const struct indexed_store *store);
/* `loaded`, or what an open store would have put at `address`. */
struct term stores_offer(uint64_t address, struct term loaded);
/* Says that these bytes have been written since. */
void stores_overwrite(uint64_t address, uint64_t size);

#pragma GCC visibility pop
