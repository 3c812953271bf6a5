/* Depth-first search: take a path's candidates from front to back. After a run that did not
 * diverge, go on in the new path, past the negated position, and come back when that is done. */
#include "corpus/trace_cache.h"
#include "search/strategy.h"

struct frame {
    struct cached_trace *path;
    uint32_t next, end; /* The candidates that are left. */
};

struct dfs {
    struct trace_cache trace_cache;
    ARRAY(struct frame) stack;
};

static void push(struct dfs *self, const struct path *path, uint32_t first)
{
    if (first < path_length(path))
        ARRAY_PUSH(self->stack,
                   (struct frame){trace_cache_put(&self->trace_cache, path), first, path_length(path)});
}

static void pop(struct dfs *self)
{
    trace_cache_drop(&self->trace_cache, self->stack.items[--self->stack.count].path);
}

static void start(void *context, struct path *path)
{
    push(context, path, 0);
}

static bool choose(void *context, struct choice *choice)
{
    struct dfs *self = context;
    for (; self->stack.count; pop(self)) {
        struct frame *top = &self->stack.items[self->stack.count - 1];
        if (top->next == top->end)
            continue;
        *choice =
            (struct choice){.path = trace_cache_fetch(&self->trace_cache, top->path), .candidate = top->next++};
        if (choice->candidate < path_length(choice->path))
            return true;
    }
    return false;
}

static void observe(void *context, const struct attempt *attempt)
{
    if (attempt_succeeded(attempt))
        push(context, attempt->path, attempt->turn + 1);
}

static void *create(struct state *state, const struct trial *trial)
{
    (void)trial;
    struct dfs *self = memory_new(1, sizeof *self);
    trace_cache_init(&self->trace_cache, state, TRACE_CACHE_BUDGET);
    return self;
}

static void destroy(void *context)
{
    struct dfs *self = context;
    while (self->stack.count)
        pop(self);
    ARRAY_FREE(self->stack);
    trace_cache_free(&self->trace_cache);
    free(self);
}

const struct strategy strategy_dfs = {
    .create = create,
    .destroy = destroy,
    .start = start,
    .choose = choose,
    .observe = observe,
};
