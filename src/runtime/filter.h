/* The filter that guards look addresses up in: see FILTER_SIZE. */
#pragma once

#include "runtime/runtime.h"

static inline uint8_t *filter_at(uint64_t address)
{
    return &__pathsmith_filter[(address >> GRANULE_BITS) % FILTER_SIZE];
}

/* Makes loads and stores of these bytes reach their hooks. */
static inline void filter_watch(uint64_t address, uint64_t size)
{
    const uint64_t most = (uint64_t)FILTER_SIZE << GRANULE_BITS;
    for (uint64_t at = address - 7; at < address + MIN(size, most); at += 1 << GRANULE_BITS)
        *filter_at(at) = 1;
    *filter_at(address + size - 1) = 1;
}
