/* Paths that wait to have their flips tried, the newest first.
 *
 * Some branches are on every path and can never be taken the other way. So a branch is tried on
 * ever fewer of the paths that offer it. Where the prefix forbids the other side, the condition is
 * now and then solved optimistically: the run will leave the path, but may come back to the branch.
 *
 * The children of a run that hung are likely to hang too. Such a path is used only for the branches
 * that no other has offered, since it may be the one way past the hang. */
#pragma once

#include "concolic/negation.h"
#include "corpus/trace_cache.h"

struct flip_record;

struct flip_queue {
    struct state *state;
    uint32_t first, end; /* The branches that it is for. */
    struct trace_cache cache;
    ARRAY(struct cached_trace *) waiting; /* The newest last. */
    struct path path;
    ARRAY(struct negation) negations; /* On that path; the next one last. */
    struct flip_record *records;      /* For each branch. */
};

void flip_queue_init(struct flip_queue *queue, struct state *state, size_t first, size_t end);
void flip_queue_free(struct flip_queue *queue);

/* Unless it has none of the queue's flips. */
void flip_queue_add(struct flip_queue *queue, const struct path *path);
void flip_queue_drop_oldest(struct flip_queue *queue);
/* Goes on to the next path. False if none waits. */
bool flip_queue_advance(struct flip_queue *queue);
/* False if the path at hand has no more. */
bool flip_queue_next(struct flip_queue *queue, struct negation *negation);

static inline bool flip_queue_is_empty(const struct flip_queue *queue)
{
    return !queue->negations.count && !queue->waiting.count;
}
