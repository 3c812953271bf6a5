/* For what is worth trying again, though ever less often. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

/* True of the first few occasions, from 1, and then of `density` in each doubling: with a density
 * of 1, of occasions 1, 2, 4, 8 and so on. */
static inline bool backoff_is_due(uint64_t occasion, uint64_t density)
{
    return occasion >> __builtin_ctzll(occasion) < 2 * density;
}

/* Rarer still: true of occasion 1, and then once in so many doublings. */
static inline bool backoff_is_seldom_due(uint64_t occasion, uint32_t doublings)
{
    return backoff_is_due(occasion, 1) && (uint32_t)__builtin_ctzll(occasion) % doublings == 0;
}
