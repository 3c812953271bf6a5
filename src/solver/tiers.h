/* The tiers that a query goes through, cheapest first, until one settles it. */
#pragma once

/* X(name, what it does) */
#define SOLVER_TIERS(X)                                                   \
    X(byte_sets, "exact sets of values for conditions on one byte")       \
    X(intervals, "exact intervals for wider variables against constants") \
    X(cache, "an earlier answer to the same slice")                       \
    X(guesses, "cheap checked guesses and bounds")                        \
    X(z3, "Z3, over bit-vectors")                                         \
    X(gave_up, "no answer within the budget")

enum solver_tier {
#define X(name, help) TIER_##name,
    SOLVER_TIERS(X)
#undef X
        TIER_COUNT
};
