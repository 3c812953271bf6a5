#include "corpus/feedback.h"

#include "concolic/tuning.h"

#include <assert.h>

enum { HASH_BITS = 16 };
enum hashed { HASHED_COUNT, HASHED_PAIR, HASHED_COMPARISON, HASHED_KINDS };

size_t feedback_limit(const struct program *program, enum feedback_level level)
{
    return path_branch_limit(program) + (level == FEEDBACK_RICH ? HASHED_KINDS << HASH_BITS : 0);
}

static uint32_t hashed(const struct program *program, enum hashed kind, uint32_t first,
                       uint32_t second)
{
    const uint64_t hash =
        (((uint64_t)first << 32 | second) * 0x9e3779b97f4a7c15) >> (64 - HASH_BITS);
    return (uint32_t)(path_branch_limit(program) + (kind << HASH_BITS) + hash);
}

/* 2, 3, 4 to 7, 8 to 15 and so on each have their own. A small program has so little feedback that
 * it can afford one for each count, and so climb to any. */
static uint32_t bucket_of(const struct program *program, uint32_t count)
{
    return count < 4 || program->branch_count < SMALL_PROGRAM ? count
                                                              : 33 - (uint32_t)__builtin_clz(count);
}

uint32_t feedback_of_comparison(const struct program *program, const struct comparison_step *step)
{
    return hashed(program, HASHED_COMPARISON, 0, step->key);
}

void feedback_list(const struct program *program, const struct trace *trace,
                   enum feedback_level level, index_array *list)
{
    const bool is_rich = level == FEEDBACK_RICH;
    ARRAY_RESERVE(*list, 2 * (trace->covered.count + trace->conditions.count));
    uint32_t *next = list->items;
    for (size_t i = 0; i < trace->covered.count; i++) {
        const uint32_t branch = trace->covered.items[i];
        *next++ = branch;
        if (is_rich && i < trace->counts.count && trace->counts.items[i] > 1)
            *next++ =
                hashed(program, HASHED_COUNT, bucket_of(program, trace->counts.items[i]), branch);
    }
    uint32_t previous = 0;
    ARRAY_EACH(condition, trace->conditions) {
        if (!condition_has_branch(condition) || condition->branch == previous)
            continue;
        if (condition->branch >= program->branch_count)
            *next++ = condition->branch;
        if (is_rich && condition->kind == CONDITION_BRANCH)
            *next++ = hashed(program, HASHED_PAIR, previous, condition->branch);
        previous = condition->branch;
    }
    for (struct comparison_step step = {0}; is_rich && comparison_next(program, trace, &step);)
        if (step.matched)
            *next++ = feedback_of_comparison(program, &step);
    list->count = (size_t)(next - list->items);
    assert(list->count <= list->capacity);
}
