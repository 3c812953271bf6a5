/* The control-flow graph over branches: one step leads from a branch to each branch that can come
 * next, in its own function, past calls, and in the functions that it calls.
 *
 * Listing those for each branch would be quadratic: a thousand calls through a pointer, each to any
 * of a thousand functions. So the graph keeps junctions between the branches, which a step passes
 * through: one for the start of each function, and one for each signature called indirectly. */
#pragma once

#include "program/graph.h"

#include <stdbool.h>

/* The nodes are the branches, then the functions, then the signatures. */
struct cfg {
    uint32_t branch_count, function_count;
    struct graph forward, backward;
};

void cfg_free(struct cfg *cfg);

/* Room to walk in, and the result of the latest walk. Its lists have no repeats. */
struct cfg_walk {
    const struct cfg *cfg;
    index_array branches;  /* Those that it came to. */
    index_array functions; /* Those whose start it passed. */
    index_array pending;
    uint64_t *visits; /* For each node, the number of the last walk that came to it. */
    uint64_t number;
    bool is_direct; /* If this is set, a walk takes no call through a pointer. */
};

void cfg_walk_init(struct cfg_walk *walk, const struct cfg *cfg);
void cfg_walk_free(struct cfg_walk *walk);

/* Walks up to `steps` steps from `branch`. One step gives its successors or its predecessors. */
void cfg_walk_from(struct cfg_walk *walk, uint32_t branch, enum direction direction,
                   uint32_t steps);

/* How many branches outside the bitset `known` can be reached through such branches alone, from
 * those among the branches `first` to `last`, which count too. It stops at `most`. */
uint32_t cfg_count_unknown(struct cfg_walk *walk, uint32_t first, uint32_t last,
                           const uint64_t *known, uint32_t most);

static inline bool cfg_walk_came_to(const struct cfg_walk *walk, uint32_t branch)
{
    return walk->visits[branch] == walk->number;
}

/* Walks backwards from all of `goals` at once. Sets distances[b] to the fewest steps from branch b
 * to a goal, or to CFG_FAR. */
void cfg_distances(struct cfg_walk *walk, const index_array *goals, uint32_t *distances);

enum { CFG_FAR = 1 << 30 };
