#include "corpus/feedback.h"

#include "concolic/state.h"

enum { HASH_BITS = 16, HASHED_MARKS = 1 << HASH_BITS };

size_t marks_limit(const struct program *program)
{
    return path_branch_limit(program) + (size_t)3 * HASHED_MARKS;
}

static uint32_t hash_pair(uint32_t first, uint32_t second)
{
    return (uint32_t)((((uint64_t)first << 32 | second) * 0x9e3779b97f4a7c15) >> (64 - HASH_BITS));
}

/* 2, 3, 4 to 7, 8 to 15 and so on each have their own. A small program has so few marks that it can
 * afford one for each count, and so climb to any. */
static uint32_t bucket_of(const struct program *program, uint32_t count)
{
    return count < 4 || program->branch_count < SMALL_PROGRAM ? count
                                                              : 33 - (uint32_t)__builtin_clz(count);
}

uint32_t marks_of_spelling(const struct program *program, const struct spelling *spelling)
{
    return (uint32_t)path_branch_limit(program) + 2 * HASHED_MARKS + hash_pair(0, spelling->key);
}

void marks_list(const struct program *program, const struct trace *trace, index_array *marks)
{
    const uint32_t counts = (uint32_t)path_branch_limit(program), pairs = counts + HASHED_MARKS;
    ARRAY_RESERVE(*marks, 2 * (trace->covered.count + trace->conditions.count));
    uint32_t *next = marks->items;
    for (size_t i = 0; i < trace->covered.count; i++) {
        const uint32_t branch = trace->covered.items[i];
        *next++ = branch;
        if (i < trace->counts.count && trace->counts.items[i] > 1)
            *next++ = counts + hash_pair(bucket_of(program, trace->counts.items[i]), branch);
    }
    uint32_t previous = 0;
    ARRAY_EACH(condition, trace->conditions) {
        if (!condition_has_branch(condition) || condition->branch == previous)
            continue;
        if (condition->branch >= program->branch_count)
            *next++ = condition->branch;
        if (condition->kind == CONDITION_BRANCH)
            *next++ = pairs + hash_pair(previous, condition->branch);
        previous = condition->branch;
    }
    for (struct spelling spelling = {0}; comparison_next(program, trace, &spelling);)
        if (spelling.matched)
            *next++ = marks_of_spelling(program, &spelling);
    marks->count = (size_t)(next - marks->items);
}
