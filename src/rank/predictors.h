/* What the model is told of an attempt. A predictor has a few levels, and each level has a weight.
 */
#pragma once

#include "base/memory.h"
#include "rank/heuristic.h"

// clang-format off
#define COUNTS "no", "1", "2 or 3", "4 to 7", "8 to 15"
#define AGES "in the last 1% of the time", "in the last 2%", "in the last 3%", "in the last 6%", \
             "in the last eighth", "in the last quarter", "in the second half", "in the first half"
#define SIZES "an eighth of the usual", "a quarter of the usual", "half the usual", "the usual", \
              "twice the usual", "four times the usual", "eight times the usual"
#define TRIES COUNTS, "16 to 31", "32 to 63", "64 to 127", "128 to 255", "over 255"

/* X(name, the variance of its weights before any evidence, words for a level, its levels) */
#define PREDICTORS(X)                                                                              \
    X(always, 0.5, "%s", "always")                                                                 \
    X(backlog, 0.1, "%s paths wait for it", "no", "1 to 3", "4 to 15", "16 to 63", "64 to 255",    \
      "over 255")                                                                                  \
    X(queue, 0.03, "the seed is from the queue of %s", "rare branches", "other rare feedback",     \
      "reachable code", "the newest branches", "the targets")                                      \
    X(feedback, 0.05, "the seed is kept for %s", "a branch", "a test in libc",                     \
      "a check of memory", "a loop count", "a pair of branches", "a letter of a keyword")          \
    X(usage, 0.05, "%s runs have come there", "under 2", "2 to 7", "8 to 31", "32 to 127",         \
      "128 to 511", "512 to 2,047", "2,048 to 8,191", "over 8,191")                                \
    X(age, 0.05, "a run first came there %s", AGES)                                                \
    X(seed_age, 0.05, "the seed was found %s", AGES)                                               \
    X(seed_size, 0.05, "the seed has %s length", SIZES)                                            \
    X(seed_steps, 0.05, "the seed takes %s steps", SIZES)                                          \
    X(seed_coverage, 0.05, "the seed covers %s than most", "far less", "much less", "less",        \
      "no more or less", "more", "much more", "far more")                                          \
    X(seed_gain, 0.05, "the seed gained %s branches", COUNTS, "over 15")                         \
    X(seed_novelty, 0.03, "the seed was first to show %s things", "no", "1 to 3", "4 to 15",       \
      "16 to 63", "over 63")                                                                       \
    X(seed_turns, 0.05, "the seed has had %s episodes", COUNTS, "over 15")                       \
    X(seed_waste, 0.05, "the seed has wasted the work of %s runs", "under 8", "8 to 15",           \
      "16 to 31", "32 to 63", "64 to 127", "over 127")                                             \
    X(behind, 0.05, "%s uncovered branches lie behind", COUNTS, "16 to 31", "32 to 63",          \
      "over 63")                                                                                   \
    X(uncovered, 0.05, "the function has %s uncovered branches", "under 2", "2 or 3", "4 to 7",    \
      "8 to 15", "16 to 31", "32 to 63", "over 63")                                                \
    X(target, 0.5, "it aims at %s", "a covered branch", "an uncovered branch",                     \
      "a covered test in libc", "an uncovered test in libc", "a known misuse of memory",           \
      "a new misuse of memory", "another value, again", "another value")                           \
    X(solving, 0.2, "the solution %s", "overwrites", "ignores the prefix", "is inserted",          \
      "shifts the rest")                                                                           \
    X(flip_tries, 0.3, "the flip has had %s tries", TRIES)                                         \
    X(repeat_tries, 0.1, "the covered side has had %s tries", TRIES)                               \
    X(unsolved, 0.2, "%s tries in a row have given nothing to run", TRIES)                         \
    X(comparison, 0.05, "the condition is %s", "a switch or a value", "no comparison",             \
      "between two inputs", "an equality with a constant", "an order with a constant")             \
    X(width, 0.05, "it tests %s", "a bit", "a byte", "2 bytes", "4 bytes", "8 bytes")              \
    X(depth, 0.05, "it is in the %s fifth of the path", "first", "second", "third", "fourth",      \
      "last")                                                                                      \
    X(path_size, 0.1, "the path has %s expressions", SIZES)
// clang-format on

/* All weights are numbered in one row: those of the predictors, and of the paper's features, and
 * then those that belong to one program. */
enum {
#define X(name, variance, words, ...) \
    FIRST_WEIGHT_##name,              \
        LAST_WEIGHT_##name = FIRST_WEIGHT_##name + LENGTH(((const char *[]){__VA_ARGS__})) - 1,
    PREDICTORS(X)
#undef X
        FIRST_FEATURE_WEIGHT,
    GENERAL_WEIGHT_COUNT = FIRST_FEATURE_WEIGHT + FEATURE_COUNT,
};

struct predictor {
    const char *name;
    float variance;
    const char *words;         /* A format for a level. */
    const char *const *levels; /* NULL for the paper's features. */
    uint32_t first_weight, level_count;
};

#define X(name, variance, words, ...) PREDICTOR_##name,
enum { PREDICTORS(X) PREDICTOR_features, PREDICTOR_COUNT };
#undef X

extern const struct predictor predictors[PREDICTOR_COUNT];

/* Completes "an attempt pays more when...". The caller frees it. */
char *predictor_explain(const struct predictor *predictor, uint32_t level);

/* The weights that count for one attempt. */
struct example {
    uint32_t count;
    uint32_t weights[PREDICTOR_COUNT + FEATURE_COUNT];
};

static inline void example_add_weight(struct example *example, uint32_t weight)
{
    example->weights[example->count++] = weight;
}

static inline void example_add_level(struct example *example, int32_t first, int32_t last,
                                     int32_t level)
{
    example_add_weight(example, (uint32_t)MIN(first + MAX(level, 0), last));
}

/* A level that is out of range counts as the nearest. */
#define EXAMPLE_ADD(example, name, level) \
    example_add_level(example, FIRST_WEIGHT_##name, LAST_WEIGHT_##name, level)

/* 0 for none, then 1, 2 to 3, 4 to 7 and so on. */
static inline int32_t level_of_count(uint64_t count)
{
    return count ? 64 - __builtin_clzll(count) : 0;
}
