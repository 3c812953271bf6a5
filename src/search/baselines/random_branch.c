/* Random branch search: draw the latest path's candidates without replacement until one can be
 * negated. Move to the new path, unless the run diverged and covered nothing new. */
#include "search/strategy.h"

struct random_branch {
    struct state *state;
    struct path path;
    index_array undrawn;
};

static void start(void *context, struct path *path)
{
    struct random_branch *self = context;
    path_swap(&self->path, path);
    ARRAY_RESIZE(self->undrawn, self->path.candidates.count);
    for (uint32_t i = 0; i < self->undrawn.count; i++)
        self->undrawn.items[i] = i;
}

static bool choose(void *context, struct choice *choice)
{
    struct random_branch *self = context;
    index_array *undrawn = &self->undrawn;
    if (!undrawn->count)
        return false;
    uint32_t *drawn = &undrawn->items[random_below(&self->state->random, undrawn->count)];
    *choice = (struct choice){.path = &self->path, .candidate = *drawn};
    *drawn = undrawn->items[--undrawn->count];
    return true;
}

static void observe(void *context, const struct attempt *attempt)
{
    if (attempt_succeeded(attempt) || (attempt->usable && attempt->gained))
        start(context, attempt->path);
}

static void *create(struct state *state, const struct trial *trial)
{
    (void)trial;
    return memory_copy(&(struct random_branch){.state = state}, sizeof(struct random_branch));
}

static void destroy(void *context)
{
    struct random_branch *self = context;
    path_free(&self->path);
    ARRAY_FREE(self->undrawn);
    free(self);
}

const struct strategy strategy_random_branch = {
    .create = create,
    .destroy = destroy,
    .start = start,
    .choose = choose,
    .observe = observe,
};
