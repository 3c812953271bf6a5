/* Coverage grows from two lists of a trace: `covered` for the program's own branches, with the
 * tests that a switch implies, and the conditions for the hidden ones. */
#include "concolic/coverage.h"

void coverage_init(struct coverage *coverage, const struct program *program)
{
    const size_t limit = path_branch_limit(program);
    *coverage = (struct coverage){
        .program = program,
        .branches = memory_new(bitset_words(limit), sizeof *coverage->branches),
        .covered_at = memory_new(limit, sizeof *coverage->covered_at),
        .functions = memory_new(program->functions.count, sizeof *coverage->functions),
        .newest_function = NO_FUNCTION,
    };
}

void coverage_free(struct coverage *coverage)
{
    free(coverage->branches);
    free(coverage->covered_at);
    free(coverage->functions);
    ARRAY_FREE(coverage->gained);
}

/* True if `branch` is new. */
static bool mark(struct coverage *coverage, uint32_t branch)
{
    if (coverage_has(coverage, branch))
        return false;
    bitset_add(coverage->branches, branch);
    coverage->covered_at[branch] = coverage->executions;
    return true;
}

static void add_own(struct coverage *coverage, uint32_t last)
{
    if (coverage_has(coverage, last))
        return;
    for (uint32_t test = program_first_test(coverage->program, last); test <= (last | 1); test += 2)
        if (mark(coverage, MIN(test, last)))
            ARRAY_PUSH(coverage->gained, MIN(test, last));
}

static void add_hidden(struct coverage *coverage, const struct trace *trace)
{
    const uint32_t own_count = coverage->program->branch_count;
    ARRAY_EACH(condition, trace->conditions)
        if (condition->branch >= own_count && condition_has_branch(condition) &&
            mark(coverage, condition->branch))
            coverage->gained_hidden |= condition->kind == CONDITION_BRANCH;
}

static void reach(struct coverage *coverage, uint32_t branch)
{
    const uint32_t function = program_decision(coverage->program, branch)->function;
    if (coverage->functions[function].reached_at)
        return;
    coverage->functions[function].reached_at = coverage->executions;
    coverage->newest_function = function;
}

static void update_functions(struct coverage *coverage, const struct trace *trace)
{
    bool any_new = false;
    ARRAY_EACH(branch, coverage->gained) {
        const uint32_t function = program_decision(coverage->program, *branch)->function;
        any_new |= coverage->functions[function].covered++ == 0;
    }
    if (!any_new)
        return;
    /* The path gives their order, as far as it goes. */
    ARRAY_EACH(branch, trace->path)
        if (coverage_has(coverage, *branch))
            reach(coverage, *branch);
    ARRAY_EACH(branch, coverage->gained)
        reach(coverage, *branch);
}

void coverage_add(struct coverage *coverage, const struct path *path)
{
    const struct trace *trace = &path->trace;
    coverage->executions++;
    coverage->gained.count = coverage->gained_in_scope = 0;
    coverage->gained_hidden = false;
    if (trace->outcome == OUTCOME_REJECTED)
        return;
    ARRAY_EACH(branch, trace->covered)
        add_own(coverage, *branch);
    coverage->count += (uint32_t)coverage->gained.count;
    ARRAY_EACH(branch, coverage->gained)
        coverage->gained_in_scope += coverage_is_in_scope(coverage, *branch);
    update_functions(coverage, trace);
    add_hidden(coverage, trace);
}

void coverage_add_negation(struct coverage *coverage, const struct path *path, uint32_t candidate)
{
    if (path_is_concretisation(path, candidate))
        mark(coverage, branch_opposite(path_branch(path, candidate)));
}

bool coverage_trace_takes(const struct program *program, const struct trace *trace, uint32_t branch)
{
    const size_t place = trace_seek_covered(trace, branch);
    if (place == trace->covered.count)
        return false;
    const uint32_t next = trace->covered.items[place];
    return next == branch || (branch % 2 && program_first_test(program, next) <= branch);
}
