/* The arrays and heap blocks of a run that is checked for completeness.
 *
 * An access that leaves its object meets other neighbours in another build, so the path does not
 * tell what it does there. An object on the stack or the heap is followed by a redzone, in which
 * any access shows. A global has none, so there only a range across its end does. */
#pragma once

#include "runtime/notices.h"
#include "runtime/term.h"

/* The addresses from `start` up to, but without, `end`. */
struct extent {
    uint64_t start, end;
};

#pragma GCC visibility push(hidden)

void objects_setup(void);

void objects_allocate(uint64_t address, uint64_t size);
void objects_free(uint64_t address);

/* False if no known object is at `address`. */
bool objects_find(uint64_t address, struct extent *extent);

/* Takes a hidden branch on whether `size` bytes from `address` on stay inside their object. */
void objects_test_size(uint32_t site, uint64_t address, struct term size);

void objects_check_all(uint64_t address, uint64_t size);

/* Hears of an access. */
static inline void objects_check(uint64_t address, uint64_t size)
{
    if (notices_all_followed())
        objects_check_all(address, size);
}

#pragma GCC visibility pop
