/* Random edits of a seed, a batch at a time. */
#include "search/stage.h"
#include "search/tuning.h"

#include <math.h>

struct havoc {
    struct search *search;
    struct mutator mutator;
    struct odds *odds; /* The model's, or else the mutator's own. They adapt either way. */
    const struct seed *seed;
    size_t mutants;     /* That have been run fast in this episode... */
    double work_before; /* ...and the state's fast work before them. */
    struct input batch[MOST_FAST_BATCH];
    recipe_set recipes[MOST_FAST_BATCH];
    struct traits traits[MOST_FAST_BATCH];
    double usual_work; /* Of a mutant. */
};

static void *create(struct search *search)
{
    struct havoc *self = memory_new(1, sizeof *self);
    self->search = search;
    self->mutator = corpus_mutator(&search->corpus);
    self->mutator.edits_in_place = search->preset.has_two_speeds;
    self->mutator.experience = search->model ? search->model->experience : NULL;
    self->odds = search->model ? &search->model->odds : &self->mutator.odds;
    return self;
}

static void destroy(void *context)
{
    struct havoc *self = context;
    for (size_t i = 0; i < LENGTH(self->batch); i++)
        ARRAY_FREE(self->batch[i]);
    mutator_free(&self->mutator);
    free(self);
}

static double begin(void *context, const struct start *start)
{
    struct havoc *self = context;
    self->seed = start->seed;
    odds_adapt(self->odds);
    self->mutator.odds = *self->odds;
    self->mutants = 0;
    self->work_before = self->search->state->fast_work;
    return HAVOC_PATIENCE;
}

static struct input *mutate(struct havoc *self, size_t index)
{
    const struct anchored_input original = {&self->seed->input, self->seed->anchor};
    if (self->batch[index].capacity * (index + 1) >
        4 * FAST_BATCH_BYTES + 4 * original.input->count)
        ARRAY_FREE(self->batch[index]); /* Or in time each would be as large as the largest. */
    self->recipes[index] = mutator_apply(&self->mutator, original, &self->batch[index]);
    self->traits[index] = self->mutator.traits;
    return &self->batch[index];
}

static size_t fill_traced(struct havoc *self)
{
    size_t count = 0;
    for (uint32_t repeats = 0; count < TRACED_BATCH && repeats < MOST_REPEATS;) {
        if (state_add_input(self->search->state, mutate(self, count)))
            count++;
        else
            repeats++;
    }
    return count;
}

/* The first batch shows what this seed's mutants cost. */
static size_t fill_fast(struct havoc *self)
{
    const double work = self->search->state->fast_work - self->work_before;
    const double wanted =
        self->mutants ? FAST_BATCH_WORK * (double)self->mutants / work : FIRST_FAST_BATCH;
    const size_t most = (size_t)fmin(ceil(wanted), MOST_FAST_BATCH);
    size_t count = 0;
    for (size_t bytes = 0, repeats = 0;
         count < most && bytes < FAST_BATCH_BYTES && repeats < MOST_REPEATS + count;) {
        const struct input *mutant = mutate(self, count);
        odds_count_try(self->odds, self->recipes[count]);
        if (mutant->count <= LONGEST_REMEMBERED && !state_add_input(self->search->state, mutant)) {
            repeats++;
        } else {
            bytes += mutant->count;
            count++;
        }
    }
    self->mutants += count;
    return count;
}

static bool propose(void *context, struct proposal *proposal)
{
    struct havoc *self = context;
    proposal->inputs = self->batch;
    proposal->origin = &self->seed->input;
    proposal->is_fast = search_may_run_fast(self->search);
    proposal->count = proposal->is_fast ? fill_fast(self) : fill_traced(self);
    return proposal->count > 0;
}

static void observe_batch(void *context, const struct fast_batch *batch)
{
    struct havoc *self = context;
    for (size_t i = 0; self->mutator.experience && i < batch->runs.count; i++) {
        const double work = state_work_of_fast_run(self->search->state, &batch->runs.items[i]);
        const double usual = self->usual_work > 0 ? self->usual_work : work;
        self->usual_work = usual + (work - usual) * USUAL_MUTANT_WEIGHT;
        experience_credit(self->search->model->experience,
                          &self->traits[batch->inputs + i - self->batch],
                          (struct yield){.work = (float)(work / self->usual_work)});
    }
}

static void observe_fast(void *context, const struct input *input, bool has_gained)
{
    struct havoc *self = context;
    odds_reward(self->odds, self->recipes[input - self->batch],
                has_gained ? 1 : LESSER_MUTANT_REWARD);
    if (self->mutator.experience)
        experience_credit(self->search->model->experience, &self->traits[input - self->batch],
                          (struct yield){.reward = has_gained ? TRAIT_GAIN_REWARD : 1});
}

const struct stage stage_havoc = {
    .role = ROLE_FROM_SEED,
    .create = create,
    .destroy = destroy,
    .begin = begin,
    .propose = propose,
    .observe_batch = observe_batch,
    .observe_fast = observe_fast,
};
