/* Coverage only grows, so an answer holds until the uncovered thing that it rests on is covered,
 * and an answer of "nothing" holds for ever. A branch's surroundings are walked only then. */
#include "rank/frontier.h"

struct outlook {
    bool knows_successors, knows_function;
    bool has_uncovered;
    uint32_t witness;  /* An uncovered branch, if it has one. */
    uint32_t function; /* The largest unreached one, or NO_FUNCTION. */
};

void frontier_init(struct frontier *frontier, const struct coverage *coverage)
{
    frontier->coverage = coverage;
    frontier->outlooks = memory_new(coverage->program->branch_count, sizeof *frontier->outlooks);
    cfg_walk_init(&frontier->walk, &coverage->program->cfg);
}

void frontier_free(struct frontier *frontier)
{
    free(frontier->outlooks);
    cfg_walk_free(&frontier->walk);
}

static void survey_successors(struct frontier *frontier, uint32_t branch, struct outlook *outlook)
{
    index_array *branches = &frontier->walk.branches;
    cfg_walk_from(&frontier->walk, branch, DIRECTION_FORWARD, 1);
    ARRAY_PUSH(*branches, branch);
    outlook->knows_successors = true;
    outlook->has_uncovered = false;
    ARRAY_EACH(next, *branches)
        if (!coverage_has(frontier->coverage, *next)) {
            outlook->witness = *next;
            outlook->has_uncovered = true;
        }
}

bool frontier_has_uncovered(struct frontier *frontier, uint32_t branch)
{
    const struct coverage *coverage = frontier->coverage;
    if (branch >= coverage->program->branch_count)
        return !coverage_has(coverage, branch);
    struct outlook *outlook = &frontier->outlooks[branch];
    if (!outlook->knows_successors ||
        (outlook->has_uncovered && coverage_has(coverage, outlook->witness)))
        survey_successors(frontier, branch, outlook);
    return outlook->has_uncovered;
}

static uint32_t size_of(const struct program *program, uint32_t function)
{
    return function == NO_FUNCTION ? 0 : program->functions.items[function].branch_count;
}

static void survey_functions(struct frontier *frontier, uint32_t branch, struct outlook *outlook)
{
    const struct coverage *coverage = frontier->coverage;
    cfg_walk_from(&frontier->walk, branch, DIRECTION_FORWARD, 2);
    outlook->knows_function = true;
    outlook->function = NO_FUNCTION;
    ARRAY_EACH(function, frontier->walk.functions)
        if (!coverage->functions[*function].reached_at &&
            size_of(coverage->program, *function) > size_of(coverage->program, outlook->function))
            outlook->function = *function;
}

uint32_t frontier_unreached_size(struct frontier *frontier, uint32_t branch)
{
    const struct coverage *coverage = frontier->coverage;
    if (branch >= coverage->program->branch_count)
        return 0;
    struct outlook *outlook = &frontier->outlooks[branch];
    if (!outlook->knows_function ||
        (outlook->function != NO_FUNCTION && coverage->functions[outlook->function].reached_at))
        survey_functions(frontier, branch, outlook);
    return size_of(coverage->program, outlook->function);
}
