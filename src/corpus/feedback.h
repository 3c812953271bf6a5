/* Feedback is anything that a run can be the first to show. Only a branch is coverage, but the
 * other kinds tell apart the inputs from which more can be reached. */
#pragma once

#include "concolic/coverage.h"
#include "concolic/tuning.h"
#include "corpus/comparison.h"

enum feedback_level {
    FEEDBACK_BRANCHES, /* The program's own, and hidden ones. */
    /* Also roughly how often a branch was taken, one input-dependent branch right after another,
     * and progress in a comparison. */
    FEEDBACK_RICH,
};

/* Feedback is numbered: the program's own branches first, then hidden ones, then hashes. */
size_t feedback_limit(const struct program *program, enum feedback_level level);

enum { HASH_BITS = 16 };
enum hashed { HASHED_COUNT, HASHED_PAIR, HASHED_COMPARISON, HASHED_FOCUS, HASHED_KINDS };

static inline uint32_t feedback_hashed(const struct program *program, enum hashed kind,
                                       uint32_t first, uint32_t second)
{
    const uint64_t hash =
        (((uint64_t)first << 32 | second) * 0x9e3779b97f4a7c15) >> (64 - HASH_BITS);
    return (uint32_t)(path_branch_limit(program) + (kind << HASH_BITS) + hash);
}

/* That of a branch that is taken more than once. 2, 3, 4 to 7, 8 to 15 and so on each have their
 * own. A small program has so little feedback that it can afford one for each count, and so climb
 * to any. */
static inline uint32_t feedback_of_count(const struct program *program, uint32_t branch,
                                         uint32_t count)
{
    const uint32_t bucket = count < 4 || program->branch_count < SMALL_PROGRAM
                                ? count
                                : 33 - (uint32_t)__builtin_clz(count);
    return feedback_hashed(program, HASHED_COUNT, bucket, branch);
}

static inline bool feedback_is(const struct program *program, uint32_t feedback, enum hashed kind)
{
    return (feedback - path_branch_limit(program)) >> HASH_BITS == kind;
}

/* Two runs may differ in such feedback, and take the same branches. */
static inline bool feedback_is_comparison(const struct program *program, uint32_t feedback)
{
    return feedback_is(program, feedback, HASHED_COMPARISON);
}

/* That of a run in which this step has matched. */
uint32_t feedback_of_comparison(const struct program *program, const struct comparison_step *step);

/* Replaces `list` with the feedback of `trace`. Some may repeat. Out of the scope, little counts
 * but branches. */
void feedback_list(const struct coverage *coverage, const struct trace *trace,
                   enum feedback_level level, index_array *list);
