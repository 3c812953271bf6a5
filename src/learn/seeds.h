/* Every seed of a campaign follows from the one that the user gives.
 *
 * The top bit of a trial's seed says whether it is for learning. A heuristic is therefore never
 * judged by `run` or `compare` on a seed that it was chosen on, whatever seeds the user gives. */
#pragma once

#include "base/hash.h"
#include "store/ledger.h"

#define SEED_FOR_LEARNING (UINT64_C(1) << 63)

static inline uint64_t seed_for_testing(uint64_t random_seed, uint32_t trial)
{
    return hash_combine(hash_mix(random_seed), trial) & ~SEED_FOR_LEARNING;
}

static inline uint64_t seed_for_learning(uint64_t random_seed, enum phase phase, uint32_t round,
                                         uint32_t trial)
{
    const uint64_t stream = hash_combine(hash_combine(hash_mix(random_seed), phase), round);
    return hash_combine(stream, trial) | SEED_FOR_LEARNING;
}
