#include "search/executor.h"

#include "input/image.h"
#include "search/tuning.h"

/* Runs an input into self->path, on the budget. `fast` is its fast run, or NULL. */
static bool run(struct executor *self, const struct input *input, uint64_t random_seed,
                struct window window, const struct fast_run *fast)
{
    struct state *state = &self->state;
    state_run(state, input, random_seed, window, &self->path);
    if (state->broken)
        return false;
    if (fast)
        fast_run_pass_failure(fast, &self->path.trace);
    state_add_input(state, &self->path.trace.input);
    coverage_add(&state->coverage, &self->path);
    solver_earn(state->solver);
    return true;
}

/* Tells the scheduler what came of that. */
static void conclude(struct executor *self, const struct proposal *proposal)
{
    struct result result = {.proposal = proposal, .path = &self->path, .turn = NO_CANDIDATE};
    if (proposal->negation.path)
        result.turn = negation_conclude(&self->state, &proposal->negation, &self->path);
    monitor_count(&self->monitor, &result);
    scheduler_observe(&self->scheduler, &result);
}

bool executor_may_continue(struct executor *self)
{
    return monitor_may_continue(&self->monitor) && !self->scheduler.search.conclusion;
}

static void run_traced(struct executor *self, const struct proposal *proposal)
{
    for (size_t i = 0; i < proposal->count && (i == 0 || executor_may_continue(self)); i++)
        if (run(self, &proposal->inputs[i], random_next(&self->state.random), proposal->window,
                NULL))
            conclude(self, proposal);
}

/* Fast runs */

/* Runs one of the batch again from a clean state, with nothing symbolic. Only that is coverage, and
 * gives a test or a finding. */
static bool confirm(struct executor *self, enum stage_kind author, size_t index)
{
    const struct fast_batch *batch = &self->batch;
    const struct proposal proposal = {.stage = author};
    if (!run(self, &batch->inputs[index], batch->random_seed, NO_WINDOW, &batch->runs.items[index]))
        return false;
    monitor_count(&self->monitor, &(struct result){&proposal, &self->path, .turn = NO_CANDIDATE});
    return true;
}

/* Failures that look alike when they are fast may differ when they are confirmed. So a share of
 * them is, which falls as they come. Nothing tells hangs apart. */
static bool is_failure_due(struct executor *self, const struct fast_run *run)
{
    return run->outcome == OUTCOME_HANG ||
           (outcome_is_finding(run->outcome) &&
            backoff_is_due(++*map_insert(&self->failures, fast_run_symptom(run)),
                           CONFIRMED_FAILURES_A_DOUBLING));
}

/* A harness may also keep blocks for its later runs. */
static bool is_leak_due(struct executor *self, const struct fast_run *run)
{
    return run->may_leak && backoff_is_due(++self->unbalanced_runs, CONFIRMED_FAILURES_A_DOUBLING);
}

/* A run that does not end well gives no seed, so if it shows a new branch it is traced at once. */
static void take_failure(struct executor *self, enum stage_kind author, size_t index, bool is_novel)
{
    const struct input *input = &self->batch.inputs[index];
    const struct fast_run *fast = &self->batch.runs.items[index];
    if (!is_novel && is_failure_due(self, fast) && confirm(self, author, index))
        is_novel = self->state.coverage.gained.count && executor_may_continue(self);
    if (is_novel && run(self, input, self->batch.random_seed,
                        search_first_window(&self->scheduler.search, input), fast))
        conclude(self, &(struct proposal){.stage = author});
}

static void take_fast_run(struct executor *self, const struct proposal *proposal, size_t index)
{
    struct corpus *corpus = &self->scheduler.search.corpus;
    const struct input *input = &self->batch.inputs[index];
    const struct fast_run *fast = &self->batch.runs.items[index];
    bool is_shorter;
    const enum novelty novelty = corpus_sift(corpus, &self->batch, index, &is_shorter);
    if (fast->outcome != OUTCOME_EXIT) {
        take_failure(self, proposal->stage, index, novelty == NOVELTY_BRANCH);
        return;
    }
    if (novelty != NOVELTY_BRANCH && is_leak_due(self, fast) && executor_may_continue(self))
        confirm(self, proposal->stage, index);
    if (!novelty && (!is_shorter || fast->drew_variables))
        return;
    const uint32_t edit = proposal->origin && novelty
                              ? image_first_change(proposal->origin, input, self->state.layout)
                              : NO_ANCHOR;
    const bool is_confirmed = novelty == NOVELTY_BRANCH || fast->drew_variables;
    if (is_confirmed && !(executor_may_continue(self) && confirm(self, proposal->stage, index)))
        return;
    if (!is_confirmed || self->path.trace.outcome == OUTCOME_EXIT)
        corpus_keep(corpus, &self->batch, index, is_confirmed ? &self->path.trace.input : input,
                    edit);
    if (novelty)
        scheduler_observe_fast(&self->scheduler, proposal->stage, input,
                               is_confirmed && self->state.coverage.gained.count);
}

static void run_fast(struct executor *self, const struct proposal *proposal)
{
    struct fast_batch *batch = &self->batch;
    batch->random_seed = random_next(&self->state.random);
    for (size_t done = 0; done < proposal->count && (done == 0 || executor_may_continue(self));
         done += batch->runs.count) {
        batch->inputs = proposal->inputs + done;
        batch->count = proposal->count - done;
        state_run_batch(&self->state, batch);
        monitor_count_fast(&self->monitor, proposal->stage, batch->runs.count);
        /* Only the last can have failed. It comes first, while the budget is sure to have room. */
        for (size_t i = 0; i < batch->runs.count; i++)
            take_fast_run(self, proposal, (i ? i : batch->runs.count) - 1);
    }
}

void executor_run_inputs(struct executor *self, const struct proposal *proposal)
{
    (proposal->is_fast ? run_fast : run_traced)(self, proposal);
}

void executor_run_solution(struct executor *self, const struct proposal *proposal,
                           const struct input *input, uint64_t random_seed)
{
    if (run(self, input, random_seed, proposal->negation.path->trace.window, NULL))
        conclude(self, proposal);
}

void executor_free(struct executor *self)
{
    fast_batch_free(&self->batch);
    map_free(&self->failures);
    path_free(&self->path);
}
