/* Context-guided search: for k = 1 to 5, walk the tree of executions breadth first, in random order
 * within a depth, and negate each candidate whose k-context has not been tried.
 *
 * Of all the candidates that share a context, only the first in that order is ever negated. So the
 * tree itself is not kept. Each candidate draws its place in the order when its execution arrives,
 * and becomes an offer only if it is ahead of all others with one of its contexts. An execution is
 * kept as long as it has offers. */
#include "base/heap.h"
#include "concolic/negation.h"
#include "corpus/trace_cache.h"
#include "rank/context.h"
#include "search/stage.h"
#include "search/tuning.h"

#include <math.h>

/* A rank is the place in the order: the higher, the sooner. A tried context outranks all. */
static const uint64_t RANK_TRIED = UINT64_MAX;

enum { SHUFFLE_BITS = 11, MAX_DEPTH = (1 << (32 - SHUFFLE_BITS)) - 1 };

struct execution {
    struct cached_trace *path; /* NULL while no queue has an offer that needs it. */
    uint32_t uses;
};

struct offer {
    struct contexts contexts;
    uint32_t execution, candidate;
    bool hopeless; /* Its contexts count as tried all the same, but its path is not needed. */
};

struct cgs {
    struct state *state;
    struct trace_cache cache;
    ARRAY(struct execution) executions;
    ARRAY(struct offer) offers;
    key_heap queues[MAX_CONTEXT]; /* For each k - 1, the rank and the index of its offers. */
    struct map ranks;             /* A context -> the highest rank among its offers. */
    uint32_t level;               /* k - 1. */
};

static void use_execution(struct cgs *self, const struct offer *offer, const struct path *path)
{
    struct execution *execution = &self->executions.items[offer->execution];
    if (!offer->hopeless && execution->uses++ == 0)
        execution->path = trace_cache_put(&self->cache, path);
}

static void release_execution(struct cgs *self, const struct offer *offer)
{
    struct execution *execution = &self->executions.items[offer->execution];
    if (!offer->hopeless && --execution->uses == 0) {
        trace_cache_drop(&self->cache, execution->path);
        execution->path = NULL;
    }
}

/* True if `rank` is now the highest in `context`. */
static bool claim_context(struct cgs *self, uint64_t context, uint32_t rank)
{
    uint64_t *highest = map_insert(&self->ranks, context);
    if (*highest >= rank)
        return false;
    *highest = rank;
    return true;
}

static void consider(struct cgs *self, const struct path *path, uint32_t candidate)
{
    const uint32_t shuffle = (uint32_t)random_below(&self->state->random, 1 << SHUFFLE_BITS);
    const uint32_t rank = (MAX_DEPTH - candidate) << SHUFFLE_BITS | shuffle;
    const struct contexts contexts = context_of(self->state->program, path, candidate);
    /* Whatever is ahead in a context is also ahead in the shorter ones. */
    uint32_t lowest = MAX_CONTEXT;
    while (lowest > self->level && claim_context(self, contexts.hashes[lowest - 1], rank))
        lowest--;
    if (lowest == MAX_CONTEXT)
        return;
    const struct offer offer = {
        .contexts = contexts,
        .execution = (uint32_t)self->executions.count - 1,
        .candidate = candidate,
        .hopeless = negation_is_hopeless(self->state, path, candidate),
    };
    for (uint32_t level = lowest; level < MAX_CONTEXT; level++) {
        heap_push(&self->queues[level], heap_key(rank, (uint32_t)self->offers.count));
        use_execution(self, &offer, path);
    }
    ARRAY_PUSH(self->offers, offer);
}

static void add_execution(struct cgs *self, const struct path *path, uint32_t first)
{
    ARRAY_PUSH(self->executions, (struct execution){0});
    for (uint32_t candidate = first; candidate < path_length(path); candidate++)
        consider(self, path, candidate);
}

static void drop_tree(struct cgs *self)
{
    ARRAY_EACH(execution, self->executions)
        if (execution->path)
            trace_cache_drop(&self->cache, execution->path);
    self->executions.count = self->offers.count = 0;
    map_clear(&self->ranks);
    self->level = 0;
}

/* Records the offer's contexts as tried. False if the one of the current k already was. */
static bool try_contexts(struct cgs *self, const struct offer *offer)
{
    if (*map_insert(&self->ranks, offer->contexts.hashes[self->level]) == RANK_TRIED)
        return false;
    for (uint32_t level = self->level; level < MAX_CONTEXT; level++)
        *map_insert(&self->ranks, offer->contexts.hashes[level]) = RANK_TRIED;
    return true;
}

/* False if there is nothing to negate in it. */
static bool take_offer(struct cgs *self, const struct offer *offer, struct negation *negation)
{
    bool taken = try_contexts(self, offer) && !offer->hopeless;
    if (taken) {
        const struct cached_trace *cached_trace = self->executions.items[offer->execution].path;
        *negation = (struct negation){trace_cache_fetch(&self->cache, cached_trace),
                                      .candidate = offer->candidate, .alterations = ALTER_REDRAW};
        taken = negation->candidate < path_length(negation->path);
    }
    release_execution(self, offer);
    return taken;
}

static double begin(void *context, const struct start *start)
{
    drop_tree(context);
    add_execution(context, start->path, 0);
    return INFINITY;
}

static bool propose(void *context, struct proposal *proposal)
{
    struct negation *negation = &proposal->negation;
    struct cgs *self = context;
    for (; self->level < MAX_CONTEXT; self->level++) {
        key_heap *queue = &self->queues[self->level];
        while (queue->count)
            if (take_offer(self, &self->offers.items[(uint32_t)heap_pop(queue)], negation))
                return true;
    }
    return false;
}

static void observe(void *context, const struct result *result)
{
    if (result_succeeded(result))
        add_execution(context, result->path, result->turn + 1);
}

static void *create(struct search *search)
{
    struct state *state = search->state;
    struct cgs *self = memory_new(1, sizeof *self);
    self->state = state;
    trace_cache_init(&self->cache, state, BASELINE_TRACES_BUDGET);
    return self;
}

static void destroy(void *context)
{
    struct cgs *self = context;
    drop_tree(self);
    for (size_t level = 0; level < MAX_CONTEXT; level++)
        ARRAY_FREE(self->queues[level]);
    ARRAY_FREE(self->executions);
    ARRAY_FREE(self->offers);
    map_free(&self->ranks);
    trace_cache_free(&self->cache);
    free(self);
}

const struct stage stage_cgs = {
    .role = ROLE_FROM_PATH,
    .create = create,
    .destroy = destroy,
    .begin = begin,
    .propose = propose,
    .observe = observe,
};
