/* Generational search: take the execution that newly covered most, the newest among equals. Negate
 * each of its candidates past the position that created it, and queue the runs that did not
 * diverge.
 *
 * Most of them are never taken, so only their inputs are kept. */
#include "base/heap.h"
#include "corpus/trace_cache.h"
#include "search/stage.h"

#include <math.h>

/* When this many wait, the worse half goes. A trial of the usual length never gets there. */
enum { MAX_WAITING = 1 << 15 };

struct child {
    struct cached_trace *path; /* NULL once it has left the queue. */
    uint32_t first;            /* The first candidate that is its own to negate. */
    uint32_t gained;
};

struct generational {
    struct trace_cache cache;
    ARRAY(struct child) children; /* Oldest first. */
    key_heap queue;               /* Of the gain and the index of each that waits. */
    struct cached_trace *parent;  /* The one being expanded, or NULL. */
    uint32_t next;                /* Its next candidate. */
};

static void enqueue(struct generational *self, struct child child)
{
    heap_push(&self->queue, heap_key(child.gained, (uint32_t)self->children.count));
    ARRAY_PUSH(self->children, child);
}

static void drop_child(struct generational *self, struct child *child)
{
    if (child->path)
        trace_cache_drop(&self->cache, child->path);
    child->path = NULL;
}

/* Keeps the best `count` of those that wait, and closes the gaps between them. */
static void keep_best(struct generational *self, size_t count)
{
    for (size_t i = 0; i < count && self->queue.count; i++)
        heap_pop(&self->queue);
    ARRAY_EACH(key, self->queue)
        drop_child(self, &self->children.items[(uint32_t)*key]);
    const size_t old_count = self->children.count;
    self->children.count = self->queue.count = 0;
    for (size_t i = 0; i < old_count; i++)
        if (self->children.items[i].path)
            enqueue(self, self->children.items[i]);
}

static void add_child(struct generational *self, const struct path *path, uint32_t first,
                      uint32_t gained)
{
    if (first >= path_length(path))
        return;
    if (self->children.count == MAX_WAITING)
        keep_best(self, MAX_WAITING / 2);
    enqueue(self, (struct child){trace_cache_put(&self->cache, path), first, gained});
}

/* False if the queue is empty. */
static bool take_next_parent(struct generational *self)
{
    if (self->parent)
        trace_cache_drop(&self->cache, self->parent);
    self->parent = NULL;
    if (!self->queue.count)
        return false;
    struct child *child = &self->children.items[(uint32_t)heap_pop(&self->queue)];
    self->parent = child->path;
    self->next = child->first;
    child->path = NULL;
    return true;
}

static double begin(void *context, const struct start *start)
{
    add_child(context, start->path, 0, 0);
    return INFINITY;
}

static bool propose(void *context, struct proposal *proposal)
{
    struct negation *negation = &proposal->negation;
    struct generational *self = context;
    while (!self->parent ||
           self->next >= path_length(trace_cache_fetch(&self->cache, self->parent)))
        if (!take_next_parent(self))
            return false;
    *negation = (struct negation){.path = trace_cache_fetch(&self->cache, self->parent),
                                  .candidate = self->next++,
                                  .alterations = ALTER_REDRAW};
    return true;
}

static void observe(void *context, const struct result *result)
{
    if (result_succeeded(result))
        add_child(context, result->path, result->turn + 1, result->gained);
}

static void *create(struct search *search)
{
    struct state *state = search->state;
    struct generational *self = memory_new(1, sizeof *self);
    trace_cache_init(&self->cache, state, 0);
    return self;
}

static void destroy(void *context)
{
    struct generational *self = context;
    keep_best(self, 0);
    take_next_parent(self);
    ARRAY_FREE(self->children);
    ARRAY_FREE(self->queue);
    trace_cache_free(&self->cache);
    free(self);
}

const struct stage stage_generational = {
    .role = ROLE_FROM_PATH,
    .create = create,
    .destroy = destroy,
    .begin = begin,
    .propose = propose,
    .observe = observe,
};
