/* Most of a seed has nothing to do with the change. Without that, its runs are quick, its trace is
 * whole, and a random edit hits what matters. So the seed of each branch near the change is cut
 * down once. The corpus keeps the results, as it does any shorter input. */
#include "search/stage.h"

#include <math.h>

struct trimming {
    struct search *search;
    uint64_t *is_done; /* A bitset of branches. */
    uint32_t branch;   /* That the input must go on taking. */
    struct input best;
    uint32_t bulk;
    uint32_t misses; /* Batches in a row that had nothing better. */
    struct input batch[TRIMMING_BATCH];
};

static void *create(struct search *search)
{
    struct trimming *self = memory_new(1, sizeof *self);
    self->search = search;
    self->is_done =
        memory_new(bitset_words(search->state->program->branch_count), sizeof *self->is_done);
    self->misses = TRIMMING_MISSES;
    return self;
}

static void destroy(void *context)
{
    struct trimming *self = context;
    for (size_t i = 0; i < LENGTH(self->batch); i++)
        ARRAY_FREE(self->batch[i]);
    ARRAY_FREE(self->best);
    free(self->is_done);
    free(self);
}

/* The sites come first in the list. NULL if none is left. */
static const uint32_t *next_branch(const struct trimming *self)
{
    const struct feedback_record *records = self->search->corpus.records;
    ARRAY_EACH(branch, self->search->subject->change.near)
        if (records[*branch].shortest && records[*branch].bulk > LEAST_TRIMMED_BULK &&
            !bitset_has(self->is_done, *branch))
            return branch;
    return NULL;
}

static bool is_ready(const void *context)
{
    const struct trimming *self = context;
    return search_may_run_fast(self->search) &&
           (self->misses < TRIMMING_MISSES || next_branch(self));
}

static bool begin_branch(struct trimming *self)
{
    const uint32_t *branch = next_branch(self);
    if (!branch)
        return false;
    const struct feedback_record *record = &self->search->corpus.records[*branch];
    bitset_add(self->is_done, self->branch = *branch);
    input_copy(&self->best, &record->shortest->input);
    self->bulk = record->bulk;
    self->misses = 0;
    return true;
}

/* Where offsets must hold, zeros can still spare the program most of its work. */
static void cut(struct trimming *self, struct input *input)
{
    struct random *random = &self->search->state->random;
    const struct source *source = layout_main(self->search->state->layout);
    input_copy(input, &self->best);
    const size_t length = input_length(input, source);
    if (!length)
        return;
    const size_t most = MAX(length >> random_below(random, 1 + (uint64_t)ilogb((double)length)), 1);
    const size_t count = 1 + random_below(random, most), how = random_below(random, 8);
    const size_t start = how == 0   ? length - count
                         : how == 1 ? 0
                                    : random_below(random, length - count + 1);
    if (how < 5) {
        input_delete(input, source, start, count);
    } else {
        memset(input_open(input, source, length) + start, 0, count);
        input_close(input, source);
    }
}

static bool propose(void *context, struct proposal *proposal)
{
    struct trimming *self = context;
    if (self->misses >= TRIMMING_MISSES && !begin_branch(self))
        return false;
    for (size_t i = 0; i < LENGTH(self->batch); i++)
        cut(self, &self->batch[i]);
    self->misses++;
    *proposal = (struct proposal){.inputs = self->batch,
                                  .count = LENGTH(self->batch),
                                  .window = WHOLE_INPUT,
                                  .is_fast = true};
    return true;
}

static bool takes(struct hit_list hits, uint32_t branch)
{
    for (size_t i = 0; i < hits.count; i++)
        if (hit_branch(hits.items[i]) == branch)
            return true;
    return false;
}

static void observe_batch(void *context, const struct fast_batch *batch)
{
    struct trimming *self = context;
    for (size_t i = 0; i < batch->runs.count; i++) {
        const struct fast_run *run = &batch->runs.items[i];
        const uint32_t bulk = corpus_bulk(&self->search->corpus, &batch->inputs[i], run->steps);
        if (run->outcome != OUTCOME_EXIT || bulk >= self->bulk ||
            !takes(fast_batch_hits(batch, i), self->branch))
            continue;
        if (bulk < TRIMMING_PROGRESS * self->bulk)
            self->misses = 0;
        input_copy(&self->best, &batch->inputs[i]);
        self->bulk = bulk;
    }
}

const struct stage stage_trimming = {
    .role = ROLE_FROM_ITSELF,
    .aim = AIM_CHANGE,
    .create = create,
    .destroy = destroy,
    .is_ready = is_ready,
    .propose = propose,
    .observe_batch = observe_batch,
};
