/* Every random seed of a campaign follows from the one that the user gives.
 *
 * The top bit of a trial's random seed says whether it is for learning. A heuristic is therefore
 * never judged by `run` or `compare` on a random seed that it was chosen on, whatever random seeds
 * the user gives. */
#pragma once

#include "base/hash.h"
#include "store/trial_log.h"

#define LEARNING_BIT (UINT64_C(1) << 63)

static inline uint64_t random_seed_for_testing(uint64_t random_seed, uint32_t trial)
{
    return hash_combine(hash_mix(random_seed), trial) & ~LEARNING_BIT;
}

static inline uint64_t random_seed_for_learning(uint64_t random_seed, enum phase phase,
                                                uint32_t round, uint32_t trial)
{
    const uint64_t stream = hash_combine(hash_combine(hash_mix(random_seed), phase), round);
    return hash_combine(stream, trial) | LEARNING_BIT;
}
