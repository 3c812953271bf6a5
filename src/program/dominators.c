/* Lengauer and Tarjan's algorithm, with path compression. The simpler iterative one is quadratic on
 * a long switch. Nothing recurses, because a chain of branches may be as long as the program.
 *
 * A vertex is a node under its depth-first number. The root is vertex 0. */
#include "program/dominators.h"

#include <assert.h>

enum { ROOT = 0, NO_VERTEX = INT32_MAX };

struct vertex {
    uint32_t node, parent;
    uint32_t next_edge;      /* How far the depth-first search has got. */
    uint32_t semi, idom;     /* The semidominator and the immediate dominator. */
    uint32_t ancestor, best; /* In the forest of finished vertices; the least `semi` up to there. */
    uint32_t bucket, next;   /* A list of the vertices whose semidominator this is. */
    uint32_t size, place;    /* Of its subtree in the dominator tree. */
};

struct builder {
    const struct graph *forward, *backward;
    uint32_t *numbers; /* For each node, its vertex, or 0 while it has none. */
    struct vertex *vertices;
    uint32_t count;
    index_array chain;
};

static uint32_t add_vertex(struct builder *builder, uint32_t node, uint32_t parent)
{
    const uint32_t number = builder->count++;
    builder->numbers[node] = number;
    builder->vertices[number] = (struct vertex){
        .node = node,
        .parent = parent,
        .next_edge = builder->forward->first[node],
        .semi = parent,
        .ancestor = NO_VERTEX,
        .best = number,
    };
    return number;
}

static void number_from(struct builder *builder, uint32_t entry)
{
    const struct graph *graph = builder->forward;
    for (uint32_t at = add_vertex(builder, entry, ROOT); at != ROOT;) {
        struct vertex *vertex = &builder->vertices[at];
        if (vertex->next_edge == graph->first[vertex->node + 1]) {
            at = vertex->parent;
            continue;
        }
        const uint32_t target = graph->targets[vertex->next_edge++];
        if (!builder->numbers[target])
            at = add_vertex(builder, target, at);
    }
}

/* The vertex with the least semidominator from the finished vertex `v` up to, but without, the root
 * of its tree in the forest. */
static uint32_t least_above(struct builder *builder, uint32_t v)
{
    struct vertex *vertices = builder->vertices;
    for (uint32_t at = v; vertices[vertices[at].ancestor].ancestor != NO_VERTEX;
         at = vertices[at].ancestor)
        ARRAY_PUSH(builder->chain, at);
    while (builder->chain.count) {
        struct vertex *vertex = &vertices[builder->chain.items[--builder->chain.count]];
        const struct vertex *ancestor = &vertices[vertex->ancestor];
        if (vertices[ancestor->best].semi < vertices[vertex->best].semi)
            vertex->best = ancestor->best;
        vertex->ancestor = ancestor->ancestor;
    }
    return vertices[v].best;
}

static void find_semidominator(struct builder *builder, uint32_t w)
{
    const struct graph *graph = builder->backward;
    struct vertex *vertices = builder->vertices, *vertex = &vertices[w];
    for (uint32_t i = graph->first[vertex->node]; i < graph->first[vertex->node + 1]; i++) {
        const uint32_t v = builder->numbers[graph->targets[i]];
        const uint32_t semi = v <= w ? v : vertices[least_above(builder, v)].semi;
        vertex->semi = MIN(vertex->semi, semi);
    }
    vertex->next = vertices[vertex->semi].bucket;
    vertices[vertex->semi].bucket = w;
    vertex->ancestor = vertex->parent;
}

/* Gives each vertex in the bucket its immediate dominator, or a vertex that has the same one. */
static void empty_bucket(struct builder *builder, uint32_t owner)
{
    struct vertex *vertices = builder->vertices;
    for (uint32_t v = vertices[owner].bucket; v; v = vertices[v].next) {
        const uint32_t least = least_above(builder, v);
        vertices[v].idom = vertices[least].semi < vertices[v].semi ? least : owner;
    }
    vertices[owner].bucket = 0;
}

static void find_immediate_dominators(struct builder *builder)
{
    struct vertex *vertices = builder->vertices;
    for (uint32_t w = builder->count - 1; w > ROOT; w--) {
        find_semidominator(builder, w);
        empty_bucket(builder, vertices[w].parent);
    }
    for (uint32_t w = 1; w < builder->count; w++)
        if (vertices[w].idom != vertices[w].semi)
            vertices[w].idom = vertices[vertices[w].idom].idom;
}

/* A dominator has a lower number than what it dominates, so one pass each way lays the tree out. */
static void lay_out(struct builder *builder, struct subtree *subtrees)
{
    struct vertex *vertices = builder->vertices;
    for (uint32_t w = builder->count - 1; w > ROOT; w--)
        vertices[vertices[w].idom].size += ++vertices[w].size;
    for (uint32_t w = 1; w < builder->count; w++) {
        struct vertex *vertex = &vertices[w], *above = &vertices[vertex->idom];
        vertex->place = above->place + 1;
        above->place += vertex->size;
        subtrees[vertex->node] = (struct subtree){vertex->place, vertex->size - 1};
    }
}

void dominators_init(struct dominators *dominators, const struct graph *forward,
                     const struct graph *backward, const index_array *entries)
{
    assert(forward->node_count == backward->node_count);
    struct builder builder = {
        .forward = forward,
        .backward = backward,
        .numbers = memory_new(forward->node_count, sizeof *builder.numbers),
        .vertices = memory_new((size_t)forward->node_count + 1, sizeof *builder.vertices),
        .count = 1,
    };
    builder.vertices[ROOT].ancestor = NO_VERTEX;
    ARRAY_EACH(entry, *entries)
        if (!builder.numbers[*entry])
            number_from(&builder, *entry);
    find_immediate_dominators(&builder);
    dominators->subtrees = memory_new(forward->node_count, sizeof *dominators->subtrees);
    lay_out(&builder, dominators->subtrees);
    free(builder.numbers);
    free(builder.vertices);
    ARRAY_FREE(builder.chain);
}

void dominators_free(struct dominators *dominators)
{
    free(dominators->subtrees);
    dominators->subtrees = NULL;
}
