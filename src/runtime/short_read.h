/* The buffer of a read that met the input's end, in a run that is checked for completeness.
 *
 * Such a read leaves the input's length open, but a longer input would have filled more of the
 * buffer, and a shorter one less. So the first use of each byte takes a hidden branch on whether
 * the input reaches it. To do that at the read would multiply all paths by the input's size. */
#pragma once

#include "runtime/notices.h"
#include "runtime/term.h"

#pragma GCC visibility push(hidden)

/* `count` bytes were put into `buffer`. On this path that is from `least` to `most`. */
void short_read_open(uint32_t site, const void *buffer, struct term count, uint64_t least,
                     uint64_t most);

/* Takes all the branches that are left, for a step that depends on where the read ended. */
void short_read_settle(void);

void short_read_test(uint64_t address, uint64_t size);

/* Hears that these bytes are used. */
static inline void short_read_touch(uint64_t address, uint64_t size)
{
    if (notices_all_followed())
        short_read_test(address, size);
}

#pragma GCC visibility pop
