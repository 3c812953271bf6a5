/* Random branch search: draw the latest path's candidates without replacement until one can be
 * negated. Move to the new path, unless the run diverged and covered nothing new. */
#include "search/stage.h"

#include <math.h>

struct random_branch {
    struct state *state;
    struct path path;
    index_array undrawn;
};

static void move_to(struct random_branch *self, struct path *path)
{
    path_swap(&self->path, path);
    ARRAY_RESIZE(self->undrawn, self->path.candidates.count);
    for (uint32_t i = 0; i < self->undrawn.count; i++)
        self->undrawn.items[i] = i;
}

static double begin(void *context, const struct start *start)
{
    move_to(context, start->path);
    return INFINITY;
}

static bool propose(void *context, struct proposal *proposal)
{
    struct negation *negation = &proposal->negation;
    struct random_branch *self = context;
    index_array *undrawn = &self->undrawn;
    if (!undrawn->count)
        return false;
    uint32_t *drawn = &undrawn->items[random_below(&self->state->random, undrawn->count)];
    *negation = (struct negation){.path = &self->path, .candidate = *drawn};
    *drawn = undrawn->items[--undrawn->count];
    return true;
}

static void observe(void *context, const struct result *result)
{
    if (result_succeeded(result) || (result->is_usable && result->gained))
        move_to(context, result->path);
}

static void *create(struct search *search)
{
    struct state *state = search->state;
    return memory_copy(&(struct random_branch){.state = state}, sizeof(struct random_branch));
}

static void destroy(void *context)
{
    struct random_branch *self = context;
    path_free(&self->path);
    ARRAY_FREE(self->undrawn);
    free(self);
}

const struct stage stage_random_branch = {
    .role = ROLE_FROM_PATH,
    .create = create,
    .destroy = destroy,
    .begin = begin,
    .propose = propose,
    .observe = observe,
};
