/* A directed graph that does not change, with each node's edges side by side. */
#pragma once

#include "base/memory.h"

#include <stdint.h>

struct edge {
    uint32_t from, to;
};

typedef ARRAY(struct edge) edge_array;
enum direction { DIRECTION_FORWARD, DIRECTION_BACKWARD };

struct graph {
    uint32_t node_count;
    uint32_t *first; /* Node n leads to the targets from first[n] up to first[n + 1]. */
    uint32_t *targets;
};

/* Each node's edges keep their order. DIRECTION_BACKWARD turns them all round. */
void graph_init(struct graph *graph, uint32_t node_count, const edge_array *edges,
                enum direction direction);
void graph_free(struct graph *graph);
