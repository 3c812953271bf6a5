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
    if (self->scheduler.search.preset.repairs_checksums && state->runner.know_checksums)
        checksums_witness(&self->checksums, state, &self->path.trace);
    return true;
}

/* Tells the scheduler what came of that. True if it was novel. */
static bool conclude(struct executor *self, const struct proposal *proposal)
{
    struct result result = {.proposal = proposal, .path = &self->path, .turn = NO_CANDIDATE};
    if (proposal->negation.path)
        result.turn = negation_conclude(&self->state, &proposal->negation, &self->path);
    monitor_count(&self->monitor, &result);
    scheduler_observe(&self->scheduler, &result);
    return result.is_novel;
}

bool executor_may_continue(struct executor *self)
{
    return monitor_may_continue(&self->monitor) && !self->scheduler.search.conclusion;
}

/* The input with its checksums right, as far as they can be. A proof needs it as it is. */
static const struct input *repaired(struct executor *self, const struct input *input,
                                    uint64_t random_seed)
{
    if (!self->checksums.known.count || self->scheduler.search.traces_all)
        return input;
    input_copy(&self->repaired, input);
    checksums_repair(&self->checksums, &self->state, &self->repaired, random_seed);
    return &self->repaired;
}

/* What `flips` gives is a seed, to be traced. */
static bool makes_edits(enum stage_kind stage)
{
    return stage != STAGE_initial && stage != STAGE_imported && stage != STAGE_flips &&
           stage != STAGE_against && stage != STAGE_failures;
}

/* Fast runs */

/* One of the batch. */
struct mutant {
    enum stage_kind author;
    const struct input *input;
    const struct fast_run *run;
};

/* Gives it an input that does the same without force. False if there is none. */
static bool make_real(struct executor *self, struct mutant *mutant)
{
    if (!mutant->run->was_forced || mutant->input == &self->repaired)
        return true;
    input_copy(&self->repaired, mutant->input);
    if (!checksums_repair(&self->checksums, &self->state, &self->repaired,
                          self->batch.random_seed) ||
        self->checksums.batch.runs.items[0].outcome != mutant->run->outcome)
        return false;
    mutant->input = &self->repaired;
    return true;
}

/* Runs it again from a clean state, with nothing symbolic. Only that is coverage, and gives a test
 * or a finding. */
static bool confirm(struct executor *self, struct mutant *mutant)
{
    const struct proposal proposal = {.stage = mutant->author};
    if (!make_real(self, mutant) ||
        !run(self, mutant->input, self->batch.random_seed, NO_WINDOW, mutant->run))
        return false;
    monitor_count(&self->monitor, &(struct result){&proposal, &self->path, .turn = NO_CANDIDATE});
    return true;
}

/* Failures that look alike when they are fast may differ when they are confirmed. So a share of
 * them is, which falls as they come, and is least where the very access is known. Nothing tells
 * hangs apart. */
static bool is_failure_due(struct executor *self, const struct fast_run *run)
{
    return run->outcome == OUTCOME_HANG ||
           (outcome_is_finding(run->outcome) &&
            backoff_is_due(++*map_insert(&self->failures, fast_run_symptom(run)),
                           run->was_abandoned ? 1 : CONFIRMED_FAILURES_A_DOUBLING));
}

/* A harness may also keep blocks for its later runs. */
static bool is_leak_due(struct executor *self, const struct fast_run *run)
{
    return run->may_leak && backoff_is_due(++self->unbalanced_runs, CONFIRMED_FAILURES_A_DOUBLING);
}

/* A run that does not end well gives no seed, so if it shows a new branch it is traced at once. */
static void take_failure(struct executor *self, struct mutant *mutant, bool is_novel)
{
    if (!is_novel && is_failure_due(self, mutant->run) && confirm(self, mutant))
        is_novel = self->state.coverage.gained.count && executor_may_continue(self);
    if (is_novel && make_real(self, mutant) &&
        run(self, mutant->input, self->batch.random_seed,
            search_first_window(&self->scheduler.search, mutant->input), mutant->run))
        conclude(self, &(struct proposal){.stage = mutant->author});
}

static void take_fast_run(struct executor *self, const struct proposal *proposal, size_t index)
{
    struct corpus *corpus = &self->scheduler.search.corpus;
    const struct input *input = &self->batch.inputs[index];
    const struct fast_run *fast = &self->batch.runs.items[index];
    struct mutant mutant = {proposal->stage, input, fast};
    bool is_shorter;
    const enum novelty novelty = corpus_sift(corpus, &self->batch, index, &is_shorter);
    if (novelty)
        differ_compare_one(&self->differ, &self->batch, index);
    if (fast->outcome != OUTCOME_EXIT) {
        if (proposal->stage != STAGE_against || executor_may_continue(self))
            take_failure(self, &mutant, novelty == NOVELTY_BRANCH);
        return;
    }
    if (novelty != NOVELTY_BRANCH && is_leak_due(self, fast) && executor_may_continue(self))
        confirm(self, &mutant);
    if ((!novelty && (!is_shorter || fast->drew_variables)) || !make_real(self, &mutant))
        return;
    const uint32_t edit = proposal->origin && novelty
                              ? image_first_change(proposal->origin, input, self->state.layout)
                              : NO_ANCHOR;
    const bool is_confirmed = novelty == NOVELTY_BRANCH || fast->drew_variables;
    if (is_confirmed && !(executor_may_continue(self) && confirm(self, &mutant)))
        return;
    if (!is_confirmed || self->path.trace.outcome == OUTCOME_EXIT)
        corpus_keep(corpus, &self->batch, index,
                    is_confirmed ? &self->path.trace.input : mutant.input, edit);
    if (novelty)
        scheduler_observe_fast(&self->scheduler, proposal, input,
                               is_confirmed && self->state.coverage.gained_in_scope);
}

static void run_fast(struct executor *self, const struct proposal *proposal)
{
    struct fast_batch *batch = &self->batch;
    batch->random_seed = random_next(&self->state.random);
    batch->may_skip = makes_edits(proposal->stage);
    batch->forced = self->checksums.known;
    if (batch->forced.count && !proposal->is_probe &&
        (!makes_edits(proposal->stage) || random_happens(&self->state.random, UNFORCED_CHANCE)))
        batch->forced.count = 0;
    for (size_t done = 0; done < proposal->count && (done == 0 || executor_may_continue(self));
         done += batch->runs.count) {
        batch->inputs = proposal->inputs + done;
        batch->count = proposal->count - done;
        state_run_batch(&self->state, batch);
        if (proposal->stage != STAGE_against)
            monitor_count_fast(&self->monitor, proposal->stage, batch->runs.count);
        differ_compare(&self->differ, batch, proposal->tests_change);
        scheduler_observe_batch(&self->scheduler, proposal->stage, batch);
        /* Only the last can have failed. It comes first, while the budget is sure to have room. */
        for (size_t i = 0; i < batch->runs.count; i++)
            take_fast_run(self, proposal, (i ? i : batch->runs.count) - 1);
    }
}

/* Traced runs */

/* Only fast runs keep their output, so one that is to be compared is made again, off the budget. */
static void conclude_and_compare(struct executor *self, const struct proposal *proposal)
{
    const struct trace *trace = &self->path.trace;
    const bool is_comparable = differ_is_on(&self->differ) && trace->outcome != OUTCOME_REJECTED;
    if (is_comparable)
        input_copy(&self->compared, &trace->input);
    const bool is_due = conclude(self, proposal) || proposal->tests_change;
    if (is_comparable && (is_due || differ_has_time(&self->differ)))
        run_fast(self, &(struct proposal){STAGE_against, .inputs = &self->compared, .count = 1,
                                          .tests_change = is_due});
}

static void run_traced(struct executor *self, const struct proposal *proposal)
{
    for (size_t i = 0; i < proposal->count && (i == 0 || executor_may_continue(self)); i++) {
        const uint64_t random_seed = random_next(&self->state.random);
        const struct input *input = &proposal->inputs[i];
        if (run(self, makes_edits(proposal->stage) ? repaired(self, input, random_seed) : input,
                random_seed, proposal->window, NULL))
            conclude_and_compare(self, proposal);
    }
}

void executor_run_inputs(struct executor *self, const struct proposal *proposal)
{
    (proposal->is_fast ? run_fast : run_traced)(self, proposal);
}

void executor_run_solution(struct executor *self, const struct proposal *proposal,
                           const struct input *input, uint64_t random_seed)
{
    if (run(self, repaired(self, input, random_seed), random_seed,
            proposal->negation.path->trace.window, NULL))
        conclude_and_compare(self, proposal);
}

void executor_free(struct executor *self)
{
    fast_batch_free(&self->batch);
    checksums_free(&self->checksums);
    differ_free(&self->differ);
    ARRAY_FREE(self->repaired);
    ARRAY_FREE(self->compared);
    map_free(&self->failures);
    path_free(&self->path);
}
