/* The features of a candidate, in the paper's order: the static ones of the branch map, then these.
 */
#pragma once

#include "protocol/branch_map.h"

/* X(name, scope, true when). The scope is what the answer depends on: the candidate's BRANCH, its
 * POSITION on the path, or its CONTEXT. features.c has a function is_NAME for each. */
#define DYNAMIC_FEATURES(X)                                                                        \
    X(path_front, POSITION, "it is in the first tenth of the path")                                \
    X(path_end, POSITION, "it is in the last tenth of the path")                                   \
    X(most_frequent, BRANCH, "no branch occurs more often on the path")                            \
    X(least_frequent, BRANCH, "no branch occurs less often on the path")                           \
    X(newly_covered, BRANCH, "the latest execution was the first to cover it")                     \
    X(after_negated, POSITION, "it comes after the branch just negated")                           \
    X(context_1_seen, BRANCH, "it has been negated before")                                        \
    X(context_2_seen, CONTEXT, "it has been negated in the same context of 2 branches")            \
    X(context_3_seen, CONTEXT, "it has been negated in the same context of 3 branches")            \
    X(context_4_seen, CONTEXT, "it has been negated in the same context of 4 branches")            \
    X(context_5_seen, CONTEXT, "it has been negated in the same context of 5 branches")            \
    X(negated_over_10, BRANCH, "it has been negated more than 10 times")                           \
    X(negated_over_20, BRANCH, "it has been negated more than 20 times")                           \
    X(negated_over_30, BRANCH, "it has been negated more than 30 times")                           \
    X(near_negated, POSITION, "it is within a fifth of the path of the branch just negated")       \
    X(failed_often, BRANCH, "negating it has failed more than 10 times")                           \
    X(opposite_failed_often, BRANCH, "negating its opposite has failed more than 10 times")        \
    X(opposite_uncovered, BRANCH, "its opposite is uncovered")                                     \
    X(successor_uncovered, BRANCH, "its opposite, or a branch right after that, is uncovered")     \
    X(negated_in_last_10, BRANCH, "it was negated in the last 10 executions")                      \
    X(negated_in_last_20, BRANCH, "it was negated in the last 20 executions")                      \
    X(negated_in_last_30, BRANCH, "it was negated in the last 30 executions")                      \
    X(in_least_covered, BRANCH,                                                                    \
      "no function on the path has more uncovered branches than its own")                          \
    X(unreached_top_10, BRANCH, "its opposite is near an unreached function of the largest 10%")   \
    X(unreached_top_20, BRANCH, "its opposite is near an unreached function of the largest 20%")   \
    X(unreached_top_30, BRANCH, "its opposite is near an unreached function of the largest 30%")   \
    X(unreached_over_10, BRANCH, "its opposite is near an unreached function of over 10 branches") \
    X(in_newest_function, BRANCH, "it is in the function most recently reached for the first time")

enum feature {
#define X(name, ...) FEATURE_##name,
    STATIC_FEATURES(X) DYNAMIC_FEATURES(X)
#undef X
        FEATURE_END
};

typedef uint64_t feature_set;

#define FEATURE_BIT(name) ((feature_set)1 << FEATURE_##name)
