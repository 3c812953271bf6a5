/* Random edits of a seed, a batch at a time. */
#include "search/stage.h"
#include "search/tuning.h"

struct havoc {
    struct state *state;
    struct mutator mutator;
    const struct seed *seed;
    struct input batch[HAVOC_BATCH];
};

static void *create(struct search *search)
{
    const struct havoc self = {search->state, .mutator = corpus_mutator(&search->corpus)};
    return memory_copy(&self, sizeof self);
}

static void destroy(void *context)
{
    struct havoc *self = context;
    for (size_t i = 0; i < HAVOC_BATCH; i++)
        ARRAY_FREE(self->batch[i]);
    mutator_free(&self->mutator);
    free(self);
}

static double begin(void *context, const struct start *start)
{
    struct havoc *self = context;
    self->seed = start->seed;
    return HAVOC_PATIENCE;
}

static bool propose(void *context, struct proposal *proposal)
{
    struct havoc *self = context;
    const struct anchored_input original = {&self->seed->input, self->seed->anchor};
    *proposal = (struct proposal){.inputs = self->batch, .may_be_fast = true};
    for (uint32_t repeats = 0; proposal->count < HAVOC_BATCH && repeats < MOST_REPEATS;) {
        struct input *mutant = &self->batch[proposal->count];
        mutator_apply(&self->mutator, original, mutant);
        if (state_add_input(self->state, mutant))
            proposal->count++;
        else
            repeats++;
    }
    return proposal->count > 0;
}

const struct stage stage_havoc = {
    .role = ROLE_FROM_SEED,
    .create = create,
    .destroy = destroy,
    .begin = begin,
    .propose = propose,
};
