#include "search/directed.h"

/* What stands in the way of a goal is often decided a little before the nearest branch. */
enum { SLACK = 2 };

void aim_init(struct aim *aim, const struct state *state)
{
    *aim = (struct aim){
        .state = state,
        .distances = memory_new(state->program->branch_count, sizeof *aim->distances),
    };
    cfg_walk_init(&aim->walk, &state->program->cfg);
}

void aim_free(struct aim *aim)
{
    cfg_walk_free(&aim->walk);
    free(aim->distances);
    ARRAY_FREE(aim->near);
}

static bool is_reached(const struct aim *aim, const index_array *goal)
{
    ARRAY_EACH(branch, *goal)
        if (coverage_has(&aim->state->coverage, *branch))
            return true;
    return false;
}

bool aim_is_met(const struct aim *aim)
{
    ARRAY_EACH(goal, *aim->state->goals)
        if (!is_reached(aim, goal))
            return false;
    return aim->state->goals->count > 0;
}

const index_array *aim_approaches(struct aim *aim)
{
    const struct state *state = aim->state;
    const uint32_t count = state->program->branch_count;
    do
        aim->turn = (aim->turn + 1) % state->goals->count;
    while (is_reached(aim, &state->goals->items[aim->turn]));
    cfg_distances(&aim->walk, &state->goals->items[aim->turn], aim->distances);
    uint32_t nearest = CFG_FAR;
    for (uint32_t branch = 0; branch < count; branch++)
        if (coverage_has(&state->coverage, branch))
            nearest = MIN(nearest, aim->distances[branch]);
    aim->near.count = 0;
    for (uint32_t branch = 0; branch < count; branch++)
        if (coverage_has(&state->coverage, branch) && aim->distances[branch] <= nearest + SLACK)
            ARRAY_PUSH(aim->near, branch);
    return &aim->near;
}
