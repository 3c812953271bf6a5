/* Goes through each novel path for the branches whose other side is uncovered, and negates those.
 *
 * At two speeds, this is also where the seeds that fast runs have found get their paths, and a long
 * input those of its other windows. */
#include "search/flip_queue.h"
#include "search/stage.h"
#include "search/sweeps.h"
#include "search/tuning.h"

struct flips {
    struct search *search;
    struct state *state;
    struct sweeps sweeps;
    struct input traced; /* The latest that it has proposed to trace. */
    bool is_owed;        /* Its path comes next, if that has any flip. */
    struct flip_queue queue;
};

static void *create(struct search *search)
{
    struct flips *self = memory_new(1, sizeof *self);
    self->search = search;
    self->state = search->state;
    self->sweeps.layout = search->state->layout;
    const struct program *program = search->state->program;
    flip_queue_init(&self->queue, search->state, 0,
                    search->preset.stages & STAGE_BIT(overruns) ? path_first_check(program)
                                                                : path_branch_limit(program));
    return self;
}

static void destroy(void *context)
{
    struct flips *self = context;
    flip_queue_free(&self->queue);
    sweeps_free(&self->sweeps);
    ARRAY_FREE(self->traced);
    free(self);
}

static void witness(void *context, const struct result *result)
{
    struct flips *self = context;
    const struct trace *trace = &result->path->trace;
    const bool is_asked_for = result->proposal->stage == STAGE_flips && result->proposal->count;
    if (self->search->corpus.has_windows && (is_asked_for || result->gained)) {
        if (!is_asked_for)
            sweeps_add_rest(&self->sweeps, &trace->input, trace->window);
        if (trace->truncated)
            sweeps_add_half(&self->sweeps, &trace->input, trace->window);
    }
    self->is_owed |= is_asked_for && result->is_usable;
    if ((is_asked_for && result->is_usable) ||
        ((result->is_usable ? result->is_novel : result->gained > 0) &&
         stage_has_room(self->queue.waiting.count, MOST_WAITING_PATHS, &trace->input)))
        flip_queue_add(&self->queue, result->path);
}

static bool propose_untraced(struct flips *self, bool is_branch, struct proposal *proposal)
{
    const struct seed *seed = corpus_take_untraced(&self->search->corpus, is_branch);
    if (!seed)
        return false;
    const struct layout *layout = self->state->layout;
    const struct window window =
        windows_nth(&seed->input, layout, windows_find(&seed->input, layout, seed->anchor));
    if (is_branch)
        sweeps_add_rest(&self->sweeps, &seed->input, window);
    input_copy(&self->traced, &seed->input);
    *proposal = (struct proposal){.inputs = &self->traced, .count = 1, .window = window};
    return true;
}

static bool propose_sweep(struct flips *self, struct proposal *proposal)
{
    *proposal = (struct proposal){.inputs = &self->traced, .count = 1};
    return sweeps_take(&self->sweeps, &self->traced, &proposal->window);
}

static bool propose(void *context, struct proposal *proposal)
{
    struct flips *self = context;
    while (!flip_queue_next(&self->queue, &proposal->negation)) {
        if (!self->is_owed && propose_untraced(self, true, proposal))
            return true;
        self->is_owed = false;
        if (!flip_queue_advance(&self->queue))
            return propose_sweep(self, proposal) || propose_untraced(self, false, proposal);
    }
    return true;
}

static bool is_ready(const void *context)
{
    const struct flips *self = context;
    const struct corpus *corpus = &self->search->corpus;
    return !flip_queue_is_empty(&self->queue) || self->sweeps.waiting.count ||
           corpus->untraced[false].count || corpus->untraced[true].count;
}

static size_t backlog(const void *context)
{
    const struct flips *self = context;
    return self->queue.waiting.count + self->search->corpus.untraced[true].count;
}

const struct stage stage_flips = {
    .role = ROLE_REACTS,
    .create = create,
    .destroy = destroy,
    .is_ready = is_ready,
    .backlog = backlog,
    .propose = propose,
    .witness = witness,
};
