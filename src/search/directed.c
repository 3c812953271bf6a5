/* A call through a pointer may go to any function of its signature, which makes many a goal look
 * nearer than it is. So every other turn follows only direct calls, if those lead there at all. */
#include "search/directed.h"

#include "search/tuning.h"

static void add_goal(struct directed *directed, index_array goal)
{
    if (goal.count)
        ARRAY_PUSH(directed->pursuits, (struct pursuit){goal, .nearest = {CFG_FAR, CFG_FAR}});
}

void directed_init(struct directed *directed, struct state *state, const struct subject *subject)
{
    *directed = (struct directed){
        .state = state,
        .subject = subject,
        .distances = memory_new(state->program->branch_count, sizeof *directed->distances),
    };
    cfg_walk_init(&directed->walk, &state->program->cfg);
    ARRAY_EACH(goal, subject->goals)
        add_goal(directed, *goal);
    ARRAY_EACH(site, subject->change.sites)
        add_goal(directed, *site);
    ARRAY_EACH(branch, subject->change.branches)
        add_goal(directed, (index_array){branch, .count = 1});
}

void directed_free(struct directed *directed)
{
    cfg_walk_free(&directed->walk);
    free(directed->distances);
    ARRAY_FREE(directed->pursuits);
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
    ARRAY_EACH(pursuit, directed->pursuits)
        if (!is_reached(directed, &pursuit->goal))
            return true;
    return false;
}

bool directed_is_met(const struct directed *directed)
{
    const struct subject *subject = directed->subject;
    return subject->goals.count && !subject->change.is_known &&
           !reference_exists(&subject->reference) && !directed_has_goal(directed);
}

double directed_part_reached(const struct directed *directed)
{
    const goal_array *sites = &directed->subject->change.sites;
    size_t reached = 0;
    ARRAY_EACH(site, *sites)
        reached += !site->count || is_reached(directed, site);
    return sites->count ? (double)reached / (double)sites->count : 1;
}

/* Gives the distance of the nearest covered branch. */
static uint32_t measure(struct directed *directed, struct pursuit *pursuit, bool is_direct)
{
    uint32_t nearest = CFG_FAR;
    directed->walk.is_direct = is_direct;
    cfg_distances(&directed->walk, &pursuit->goal, directed->distances);
    ARRAY_EACH(branch, directed->walk.branches)
        if (coverage_has(&directed->state->coverage, *branch))
            nearest = MIN(nearest, directed->distances[*branch]);
    if (nearest < pursuit->nearest[is_direct])
        pursuit->stale = 0;
    pursuit->nearest[is_direct] = nearest;
    return nearest;
}

static bool is_due(struct directed *directed, const struct pursuit *pursuit)
{
    const double staleness = pursuit->stale / STALE_TURNS;
    return directed->turn < directed->subject->goals.count ||
           random_happens(&directed->state->random, 1 / (1 + staleness));
}

const index_array *directed_approaches(struct directed *directed)
{
    const struct state *state = directed->state;
    do
        directed->turn = (directed->turn + 1) % directed->pursuits.count;
    while (is_reached(directed, &directed->pursuits.items[directed->turn].goal));
    struct pursuit *pursuit = &directed->pursuits.items[directed->turn];
    directed->near.count = 0;
    if (!is_due(directed, pursuit))
        return &directed->near;
    pursuit->stale++;
    uint32_t nearest = pursuit->turns++ % 2 ? CFG_FAR : measure(directed, pursuit, true);
    if (nearest == CFG_FAR)
        nearest = measure(directed, pursuit, false);
    ARRAY_EACH(branch, directed->walk.branches)
        if (coverage_has(&state->coverage, *branch) &&
            directed->distances[*branch] <= nearest + GOAL_SLACK)
            ARRAY_PUSH(directed->near, *branch);
    return &directed->near;
}
