#include "corpus/feedback.h"

#include <assert.h>

size_t feedback_limit(const struct program *program, enum feedback_level level)
{
    return path_branch_limit(program) + (level == FEEDBACK_RICH ? HASHED_KINDS << HASH_BITS : 0);
}

uint32_t feedback_of_comparison(const struct program *program, const struct comparison_step *step)
{
    return feedback_hashed(program, HASHED_COMPARISON, 0, step->key);
}

void feedback_list(const struct coverage *coverage, const struct trace *trace,
                   enum feedback_level level, index_array *list)
{
    const struct program *program = coverage->program;
    const bool is_rich = level == FEEDBACK_RICH;
    ARRAY_RESERVE(*list, 2 * (trace->covered.count + trace->conditions.count));
    uint32_t *next = list->items;
    for (size_t i = 0; i < trace->covered.count; i++) {
        const uint32_t branch = trace->covered.items[i];
        *next++ = branch;
        if (is_rich && i < trace->counts.count && trace->counts.items[i] > 1 &&
            coverage_is_in_scope(coverage, branch))
            *next++ = feedback_of_count(program, branch, trace->counts.items[i]);
    }
    uint32_t previous = 0;
    bool is_in_scope = true; /* Of the latest of the program's own branches. */
    ARRAY_EACH(condition, trace->conditions) {
        if (condition->kind == CONDITION_BRANCH && condition->branch < program->branch_count)
            is_in_scope = coverage_is_in_scope(coverage, condition->branch);
        if (!condition_has_branch(condition) || condition->branch == previous ||
            !(is_in_scope || coverage->is_roaming))
            continue;
        if (condition->branch >= program->branch_count)
            *next++ = condition->branch;
        if (is_rich && condition->kind == CONDITION_BRANCH)
            *next++ = feedback_hashed(program, HASHED_PAIR, previous, condition->branch);
        previous = condition->branch;
    }
    for (struct comparison_step step = {0}; is_rich && comparison_next(program, trace, &step);)
        if (step.matched)
            *next++ = feedback_of_comparison(program, &step);
    list->count = (size_t)(next - list->items);
    assert(list->count <= list->capacity);
}
