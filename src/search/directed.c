#include "search/directed.h"

#include "search/tuning.h"

void directed_init(struct directed *directed, const struct state *state,
                   const struct subject *subject)
{
    *directed = (struct directed){
        .state = state,
        .subject = subject,
        .distances = memory_new(state->program->branch_count, sizeof *directed->distances),
    };
    cfg_walk_init(&directed->walk, &state->program->cfg);
    ARRAY_ASSIGN(directed->goals, subject->goals.items, subject->goals.count);
    ARRAY_EACH(site, subject->change.sites)
        if (site->count)
            ARRAY_PUSH(directed->goals, *site);
    ARRAY_EACH(branch, subject->change.branches)
        ARRAY_PUSH(directed->goals, (index_array){branch, .count = 1});
}

void directed_free(struct directed *directed)
{
    cfg_walk_free(&directed->walk);
    free(directed->distances);
    ARRAY_FREE(directed->goals);
    ARRAY_FREE(directed->near);
}

static bool is_reached(const struct directed *directed, const index_array *goal)
{
    ARRAY_EACH(branch, *goal)
        if (coverage_has(&directed->state->coverage, *branch))
            return true;
    return false;
}

bool directed_has_goal(const struct directed *directed)
{
    ARRAY_EACH(goal, directed->goals)
        if (!is_reached(directed, goal))
            return true;
    return false;
}

bool directed_is_met(const struct directed *directed)
{
    const struct subject *subject = directed->subject;
    return subject->goals.count && !subject->change.is_known &&
           !reference_exists(&subject->reference) && !directed_has_goal(directed);
}

const index_array *directed_approaches(struct directed *directed)
{
    const struct state *state = directed->state;
    const uint32_t count = state->program->branch_count;
    do
        directed->turn = (directed->turn + 1) % directed->goals.count;
    while (is_reached(directed, &directed->goals.items[directed->turn]));
    cfg_distances(&directed->walk, &directed->goals.items[directed->turn], directed->distances);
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
