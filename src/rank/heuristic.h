/* A search heuristic: a weight for each feature of a branch. */
#pragma once

#include <stdint.h>

enum { FEATURE_COUNT = 40 }; /* The first STATIC_FEATURE_COUNT of them are static. */

struct feature_info {
    const char *name; /* Weights are saved under it. */
    const char *help; /* Completes "true of a branch when...". */
};

/* In the paper's order. */
extern const struct feature_info feature_infos[FEATURE_COUNT];

/* Weights say which branch of a path to negate; habits say the rest. Each runs from 0 to 1, and
 * all zeros is the paper's way: always go on from the latest path. X(name, what it is) */
#define HABITS(X)                                                                                  \
    X(stay_over_richer,                                                                            \
      "the chance to stay on a path when its child covers as much, but nothing new")               \
    X(stay_over_poorer,                                                                            \
      "the chance to stay on a path when its child covers less, and nothing new")                  \
    X(follow_leads, "how soon, when nothing is gained, it flips uncovered branches of past paths") \
    X(impatience, "how soon it leaves a path that gains nothing")                                  \
    X(revisit, "the chance that it then starts from a seed, not from a random input")              \
    X(besiege, "how soon, when nothing is gained, it climbs through the tests of libc models")     \
    X(scramble, "the chance to redraw the bytes that a solution does not depend on")               \
    X(cut, "the chance to end the input soon after the bytes that a solution depends on")          \
    X(shift, "the chance to put a solution's new bytes before the old ones, not over them")        \
    X(mutate, "how often it edits a seed at random, and solves nothing")                           \
    X(thrift, "how strongly it keeps away from paths that take long to run")

enum habit {
#define X(name, help) HABIT_##name,
    HABITS(X)
#undef X
        HABIT_COUNT
};

extern const struct feature_info habit_infos[HABIT_COUNT];

struct heuristic {
    double weights[FEATURE_COUNT];
    double habits[HABIT_COUNT];
    /* A branch whose negation has failed this often is no longer tried; 0 means never. */
    uint32_t failure_limit;
};

/* What `learned` uses when it is given nothing. */
extern const struct heuristic heuristic_builtin;
