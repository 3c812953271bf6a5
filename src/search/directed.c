#include "search/directed.h"

#include "search/tuning.h"

void directed_init(struct directed *directed, const struct state *state, const goal_array *goals)
{
    *directed = (struct directed){
        .state = state,
        .goals = goals,
        .distances = memory_new(state->program->branch_count, sizeof *directed->distances),
    };
    cfg_walk_init(&directed->walk, &state->program->cfg);
}

void directed_free(struct directed *directed)
{
    cfg_walk_free(&directed->walk);
    free(directed->distances);
    ARRAY_FREE(directed->near);
}

static bool is_reached(const struct directed *directed, const index_array *goal)
{
    ARRAY_EACH(branch, *goal)
        if (coverage_has(&directed->state->coverage, *branch))
            return true;
    return false;
}

bool directed_is_met(const struct directed *directed)
{
    ARRAY_EACH(goal, *directed->goals)
        if (!is_reached(directed, goal))
            return false;
    return directed->goals->count > 0;
}

const index_array *directed_approaches(struct directed *directed)
{
    const struct state *state = directed->state;
    const uint32_t count = state->program->branch_count;
    do
        directed->turn = (directed->turn + 1) % directed->goals->count;
    while (is_reached(directed, &directed->goals->items[directed->turn]));
    cfg_distances(&directed->walk, &directed->goals->items[directed->turn], directed->distances);
    uint32_t nearest = CFG_FAR;
    for (uint32_t branch = 0; branch < count; branch++)
        if (coverage_has(&state->coverage, branch))
            nearest = MIN(nearest, directed->distances[branch]);
    directed->near.count = 0;
    for (uint32_t branch = 0; branch < count; branch++)
        if (coverage_has(&state->coverage, branch) &&
            directed->distances[branch] <= nearest + GOAL_SLACK)
            ARRAY_PUSH(directed->near, branch);
    return &directed->near;
}
