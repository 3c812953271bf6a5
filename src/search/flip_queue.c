#include "search/flip_queue.h"

#include "base/backoff.h"
#include "search/tuning.h"

struct flip_record {
    uint32_t offers;  /* Paths on which it could be tried. */
    uint32_t blocked; /* Those on which its prefix forbade that. */
    uint32_t depth;   /* The least at which it has been tried. */
    uint64_t serial;  /* Of the path on which it was last considered. */
};

void flip_queue_init(struct flip_queue *queue, struct state *state, size_t first, size_t end)
{
    *queue = (struct flip_queue){state, (uint32_t)first, (uint32_t)end,
                                 .records = memory_new(end, sizeof *queue->records)};
    trace_cache_init(&queue->cache, state, FLIP_TRACES_BUDGET);
}

void flip_queue_free(struct flip_queue *queue)
{
    ARRAY_EACH(item, queue->waiting)
        trace_cache_drop(&queue->cache, *item);
    trace_cache_free(&queue->cache);
    ARRAY_FREE(queue->waiting);
    ARRAY_FREE(queue->negations);
    path_free(&queue->path);
    free(queue->records);
}

static bool is_its_flip(const struct flip_queue *queue, const struct path *path, uint32_t candidate)
{
    const uint32_t branch = path_branch(path, candidate);
    return branch >= queue->first && branch < queue->end &&
           coverage_is_flip(&queue->state->coverage, path, candidate);
}

void flip_queue_add(struct flip_queue *queue, const struct path *path)
{
    uint32_t candidate = 0;
    while (candidate < path_length(path) && !is_its_flip(queue, path, candidate))
        candidate++;
    if (candidate < path_length(path))
        ARRAY_PUSH(queue->waiting, trace_cache_put(&queue->cache, path));
}

void flip_queue_drop_oldest(struct flip_queue *queue)
{
    struct cached_trace **oldest = queue->waiting.items;
    trace_cache_drop(&queue->cache, *oldest);
    memmove(oldest, oldest + 1, --queue->waiting.count * sizeof(struct cached_trace *));
}

/* An access often comes after all the input has been decoded. Only a much smaller input then
 * leaves the solver room. */
static bool is_due(const struct flip_queue *queue, struct flip_record *record, uint32_t depth)
{
    const bool is_check = queue->first > 0;
    if (!backoff_is_due(++record->offers, FLIP_TRIES_A_DOUBLING) &&
        !(is_check && depth < SHALLOW_PART * record->depth))
        return false;
    record->depth = record->depth ? MIN(record->depth, depth) : depth;
    return true;
}

/* Considers each branch once: where it last occurs with a chance, or else where it last occurs. */
static void list_negations(struct flip_queue *queue, enum solving solving)
{
    const struct path *path = &queue->path;
    const bool is_usual = solving == SOLVING_USUAL,
               ran_away = outcome_ran_away(path->trace.outcome);
    for (uint32_t i = path_length(path); i-- > 0;) {
        if (!is_its_flip(queue, path, i))
            continue;
        struct flip_record *record = &queue->records[path_branch(path, i)];
        if (record->serial == path->serial || (ran_away && record->serial) ||
            (is_usual && negation_is_hopeless(queue->state, path, i)))
            continue;
        record->serial = path->serial;
        if (is_usual ? is_due(queue, record, i) : backoff_is_due(++record->blocked, 1))
            ARRAY_PUSH(queue->negations, (struct negation){path, i, .solving = solving});
    }
}

bool flip_queue_advance(struct flip_queue *queue)
{
    if (!queue->waiting.count)
        return false;
    struct cached_trace *item = queue->waiting.items[--queue->waiting.count];
    trace_cache_take(&queue->cache, item, &queue->path);
    trace_cache_drop(&queue->cache, item);
    list_negations(queue, SOLVING_USUAL);
    list_negations(queue, SOLVING_OPTIMISTIC);
    return true;
}

bool flip_queue_next(struct flip_queue *queue, struct negation *negation)
{
    while (queue->negations.count) {
        *negation = queue->negations.items[--queue->negations.count];
        if (!coverage_is_flip(&queue->state->coverage, &queue->path, negation->candidate))
            continue;
        if (negation->solving == SOLVING_USUAL &&
            random_happens(&queue->state->random, FLIP_SHIFT_CHANCE))
            negation->alterations = ALTER_SHIFT;
        return true;
    }
    *negation = (struct negation){0};
    return false;
}
