/* The flips that are checks of memory. They pay in findings and not in branches, so they have a
 * stage of their own, whose share of the work does not depend on what it gains. */
#include "search/flip_queue.h"
#include "search/stage.h"
#include "search/tuning.h"

static void *create(struct search *search)
{
    const struct program *program = search->state->program;
    struct flip_queue *queue = memory_new(1, sizeof *queue);
    flip_queue_init(queue, search->state, path_first_check(program), path_branch_limit(program));
    return queue;
}

static void destroy(void *context)
{
    flip_queue_free(context);
    free(context);
}

/* A path that has gained, or a seed's first, is likely to have a check that no other has. */
static void witness(void *context, const struct result *result)
{
    struct flip_queue *queue = context;
    const struct input *input = &result->path->trace.input;
    const bool is_of_seed = result->proposal->stage == STAGE_flips && result->proposal->count;
    if (result->is_usable ? result->is_gain || is_of_seed : result->gained > 0) {
        while (!stage_has_room(queue->waiting.count, MOST_WAITING_PATHS, input))
            flip_queue_drop_oldest(queue);
        flip_queue_add(queue, result->path);
    } else if (result->is_usable && result->is_novel &&
               stage_has_room(queue->waiting.count, MOST_WAITING_LESSER_PATHS, input)) {
        flip_queue_add(queue, result->path);
    }
}

static bool is_ready(const void *context)
{
    return !flip_queue_is_empty(context);
}

static bool propose(void *context, struct proposal *proposal)
{
    while (!flip_queue_next(context, &proposal->negation))
        if (!flip_queue_advance(context))
            return false;
    return true;
}

const struct stage stage_overruns = {
    .role = ROLE_FROM_ITSELF,
    .aim = AIM_FINDINGS,
    .create = create,
    .destroy = destroy,
    .is_ready = is_ready,
    .propose = propose,
    .witness = witness,
};
