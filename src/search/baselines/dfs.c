/* Depth-first search: take a path's candidates from front to back. After a run that did not
 * diverge, go on in the new path, past the negated position, and come back when that is done. */
#include "corpus/trace_cache.h"
#include "search/stage.h"
#include "search/tuning.h"

#include <math.h>

struct frame {
    struct cached_trace *path;
    uint32_t next, end; /* The candidates that are left. */
};

struct dfs {
    struct trace_cache cache;
    ARRAY(struct frame) stack;
};

static void push(struct dfs *self, const struct path *path, uint32_t first)
{
    if (first < path_length(path))
        ARRAY_PUSH(self->stack,
                   (struct frame){trace_cache_put(&self->cache, path), first, path_length(path)});
}

static void pop(struct dfs *self)
{
    trace_cache_drop(&self->cache, self->stack.items[--self->stack.count].path);
}

static double begin(void *context, const struct start *start)
{
    push(context, start->path, 0);
    return INFINITY;
}

static bool propose(void *context, struct proposal *proposal)
{
    struct negation *negation = &proposal->negation;
    struct dfs *self = context;
    for (; self->stack.count; pop(self)) {
        struct frame *top = &self->stack.items[self->stack.count - 1];
        if (top->next == top->end)
            continue;
        *negation = (struct negation){.path = trace_cache_fetch(&self->cache, top->path),
                                      .candidate = top->next++};
        if (negation->candidate < path_length(negation->path))
            return true;
    }
    return false;
}

static void observe(void *context, const struct result *result)
{
    if (result_succeeded(result))
        push(context, result->path, result->turn + 1);
}

static void *create(struct search *search)
{
    struct state *state = search->state;
    struct dfs *self = memory_new(1, sizeof *self);
    trace_cache_init(&self->cache, state, BASELINE_TRACES_BUDGET);
    return self;
}

static void destroy(void *context)
{
    struct dfs *self = context;
    while (self->stack.count)
        pop(self);
    ARRAY_FREE(self->stack);
    trace_cache_free(&self->cache);
    free(self);
}

const struct stage stage_dfs = {
    .role = ROLE_FROM_PATH,
    .create = create,
    .destroy = destroy,
    .begin = begin,
    .propose = propose,
    .observe = observe,
};
