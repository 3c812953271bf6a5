/* The filter that guards look addresses up in: see FILTER_SIZE.
 *
 * The lowest bit of a granule's byte says that it is watched, and stays set. The others count the
 * stretches of poison in it, of which there may be several since granules share a byte. */
#pragma once

#include "runtime/runtime.h"

enum { FILTER_WATCHED = 1, FILTER_POISON = 2, GRANULE_BYTES = 1 << GRANULE_BITS };
enum { FILTER_LINE = sizeof(uint64_t) * GRANULE_BYTES }; /* What one word of it stands for. */

static const uint64_t each_granule = 0x0101010101010101;

static inline uint8_t *filter_at(uint64_t address)
{
    return &__pathsmith_filter[(address >> GRANULE_BITS) % FILTER_SIZE];
}

static inline uint64_t *filter_line(uint64_t address)
{
    return (uint64_t *)filter_at(address & -(uint64_t)FILTER_LINE);
}

/* The lowest bit for each granule of the line of `from` that holds any of `from` to `last`. */
static inline uint64_t filter_granules(uint64_t from, uint64_t last)
{
    const uint64_t end = MIN(last, from | (FILTER_LINE - 1)) % FILTER_LINE / GRANULE_BYTES;
    return (each_granule >> 8 * (7 - end)) &
           (each_granule << from % FILTER_LINE / GRANULE_BYTES * 8);
}

#define EACH_LINE(at, address, size) \
    for (uint64_t at = (address); (at) - (address) < (size); (at) = ((at) | (FILTER_LINE - 1)) + 1)

/* Makes loads and stores of these bytes reach their hooks. */
static inline void filter_watch(uint64_t address, uint64_t size)
{
    const uint64_t start = address - 7, reach = MIN(size, FILTER_SIZE * GRANULE_BYTES) + 7;
    EACH_LINE(at, start, reach)
    *filter_line(at) |= filter_granules(at, start + reach - 1);
}

/* Whether any byte in the line of `address` is. */
static inline bool filter_is_line_watched(uint64_t address)
{
    return *filter_line(address) & each_granule;
}

/* `change` is 1 to poison the bytes, and -1 to take that back. */
static inline void filter_poison(uint64_t address, uint64_t size, int64_t change)
{
    EACH_LINE(at, address, size)
    *filter_line(at) += (uint64_t)change * FILTER_POISON * filter_granules(at, address + size - 1);
}

static inline bool filter_may_be_poisoned(uint64_t address, uint64_t size)
{
    EACH_LINE(at, address, size)
    {
        const uint64_t poison = *filter_line(at) & ~each_granule;
        if (poison && poison & UINT8_MAX * filter_granules(at, address + size - 1))
            return true;
    }
    return false;
}
