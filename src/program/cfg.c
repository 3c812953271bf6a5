/* Walks are breadth first over the branches, and pass through junctions for nothing. A walk visits
 * each junction once, so it is never slower than a pass over the graph. */
#include "program/cfg.h"

#include "base/bitset.h"

void cfg_free(struct cfg *cfg)
{
    graph_free(&cfg->forward);
    graph_free(&cfg->backward);
}

void cfg_walk_init(struct cfg_walk *walk, const struct cfg *cfg)
{
    *walk = (struct cfg_walk){
        .cfg = cfg,
        .visits = memory_new(cfg->forward.node_count, sizeof *walk->visits),
    };
}

void cfg_walk_free(struct cfg_walk *walk)
{
    ARRAY_FREE(walk->branches);
    ARRAY_FREE(walk->functions);
    ARRAY_FREE(walk->pending);
    free(walk->visits);
}

static void begin(struct cfg_walk *walk)
{
    walk->number++;
    walk->branches.count = walk->functions.count = 0;
}

static void visit(struct cfg_walk *walk, uint32_t node)
{
    const struct cfg *cfg = walk->cfg;
    if (walk->visits[node] == walk->number ||
        (walk->is_direct && node >= cfg->branch_count + cfg->function_count))
        return;
    walk->visits[node] = walk->number;
    if (node < cfg->branch_count) {
        ARRAY_PUSH(walk->branches, node);
        return;
    }
    ARRAY_PUSH(walk->pending, node);
    if (node - cfg->branch_count < cfg->function_count)
        ARRAY_PUSH(walk->functions, node - cfg->branch_count);
}

/* Visits all that is one step from `node`. */
static void step(struct cfg_walk *walk, const struct graph *graph, uint32_t node)
{
    for (;;) {
        for (uint32_t i = graph->first[node]; i < graph->first[node + 1]; i++)
            visit(walk, graph->targets[i]);
        if (!walk->pending.count)
            return;
        node = walk->pending.items[--walk->pending.count];
    }
}

void cfg_walk_from(struct cfg_walk *walk, uint32_t branch, enum direction direction, uint32_t steps)
{
    const struct cfg *cfg = walk->cfg;
    const struct graph *graph = direction == DIRECTION_FORWARD ? &cfg->forward : &cfg->backward;
    begin(walk);
    if (steps)
        step(walk, graph, branch);
    size_t next = 0;
    for (uint32_t taken = 1; taken < steps && next < walk->branches.count; taken++)
        for (const size_t end = walk->branches.count; next < end; next++)
            step(walk, graph, walk->branches.items[next]);
}

uint32_t cfg_count_unknown(struct cfg_walk *walk, uint32_t first, uint32_t last,
                           const uint64_t *known, uint32_t most)
{
    begin(walk);
    for (uint32_t branch = first; branch <= last; branch++)
        visit(walk, branch);
    uint32_t count = 0;
    for (size_t next = 0; next < walk->branches.count && count < most; next++) {
        const uint32_t branch = walk->branches.items[next];
        if (bitset_has(known, branch))
            continue;
        count++;
        step(walk, &walk->cfg->forward, branch);
    }
    return count;
}

void cfg_distances(struct cfg_walk *walk, const index_array *goals, uint32_t *distances)
{
    for (uint32_t branch = 0; branch < walk->cfg->branch_count; branch++)
        distances[branch] = CFG_FAR;
    begin(walk);
    ARRAY_EACH(goal, *goals)
        visit(walk, *goal);
    size_t next = 0;
    for (uint32_t distance = 0; next < walk->branches.count; distance++)
        for (const size_t end = walk->branches.count; next < end; next++) {
            const uint32_t branch = walk->branches.items[next];
            distances[branch] = distance;
            step(walk, &walk->cfg->backward, branch);
        }
}
