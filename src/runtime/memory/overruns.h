/* Hidden branches on whether an access stays inside its object. To negate one is to ask the solver
 * for an overflow.
 *
 * The first of two asks for a near miss, which a sanitizer's redzone confirms. The second asks for
 * any. A place that comes round often takes them ever more seldom. */
#pragma once

#include "runtime/memory/objects.h"

#pragma GCC visibility push(hidden)

/* For an index into `count` elements, `stride` apart. With `is_needed`, the path must have it. */
void overruns_test_index(uint32_t site, struct term index, uint64_t count, uint64_t stride,
                         bool is_needed);
/* For `size` bytes from `address` on. At most one of the two is symbolic. */
void overruns_test(uint32_t site, struct term address, struct term size);

#pragma GCC visibility pop

/* For an access that has nothing symbolic, unless its object has a symbolic size. */
static inline void overruns_test_concrete(uint32_t site, uint64_t address, uint64_t size)
{
    if (address - objects_sized_start < objects_sized_length)
        overruns_test(site, term_constant(64, address), term_constant(64, size));
}
