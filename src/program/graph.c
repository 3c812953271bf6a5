/* Building a graph is a counting sort of its edges by the node that they leave. */
#include "program/graph.h"

#include <assert.h>

static struct edge oriented(struct edge edge, enum direction direction)
{
    return direction == DIRECTION_FORWARD ? edge : (struct edge){edge.to, edge.from};
}

void graph_init(struct graph *graph, uint32_t node_count, const edge_array *edges,
                enum direction direction)
{
    *graph = (struct graph){
        .node_count = node_count,
        .first = memory_new((size_t)node_count + 1, sizeof *graph->first),
        .targets = memory_new(edges->count, sizeof *graph->targets),
    };
    ARRAY_EACH(edge, *edges)
        graph->first[oriented(*edge, direction).from]++;
    for (uint32_t node = 0; node < node_count; node++)
        graph->first[node + 1] += graph->first[node];
    assert(graph->first[node_count] == edges->count);
    for (size_t i = edges->count; i-- > 0;) {
        const struct edge edge = oriented(edges->items[i], direction);
        graph->targets[--graph->first[edge.from]] = edge.to;
    }
}

void graph_free(struct graph *graph)
{
    free(graph->first);
    free(graph->targets);
    *graph = (struct graph){0};
}
