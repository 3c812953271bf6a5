/* Everything that can steer a trial starts afresh here, so that its random seed alone decides it.
 */
#include "concolic/state.h"

#include "concolic/tuning.h"

#include <assert.h>
#include <math.h>

void state_init(struct state *state, const struct program *program, const struct layout *layout,
                struct runner runner, struct solver *solver, uint64_t random_seed,
                struct error *err)
{
    *state = (struct state){
        .program = program,
        .layout = layout,
        .runner = runner,
        .solver = solver,
        .random = {hash_mix(random_seed)},
        .records = memory_new(path_branch_limit(program), sizeof *state->records),
        .err = err,
    };
    coverage_init(&state->coverage, program);
    solver_reset(solver);
    solver_economise(solver, 1 + program->branch_count / SMALL_PROGRAM);
}

void state_free(struct state *state)
{
    coverage_free(&state->coverage);
    free(state->records);
    map_free(&state->inputs_run);
    alterer_free(&state->alterer);
}

static double work_of(const struct trace *trace)
{
    return RUN_WORK + STEP_WORK * (double)trace->steps + CALL_WORK * trace->calls +
           NODE_WORK * (double)trace->nodes.count;
}

static void count_work(struct state *state, const struct trace *trace)
{
    const double work = work_of(trace);
    state->work += work;
    state->log_work += log(work);
    state->relative_work = work / exp(state->log_work / (double)++state->runs);
}

void state_run(struct state *state, const struct input *input, uint64_t random_seed,
               struct window window, struct path *path)
{
    assert(input != &path->trace.input);
    const struct runner *runner = &state->runner;
    path_free_if_roomy(path);
    state->broken = state->broken || !runner->run(runner->context, input, random_seed, window,
                                                  &path->trace, state->err);
    if (state->broken) {
        path->trace.conditions.count = path->trace.covered.count = 0;
        input_copy(&path->trace.input, input);
    }
    path->random_seed = random_seed;
    path->trace.window = window;
    count_work(state, &path->trace);
    state_build_path(state, path);
}

bool state_run_old(struct state *state, const struct path *own, const struct program *program,
                   struct path *path)
{
    const struct runner *runner = &state->runner;
    path_free_if_roomy(path);
    state->broken =
        state->broken || !runner->run_old(runner->context, &own->trace.input, own->random_seed,
                                          own->trace.window, &path->trace, state->err);
    if (state->broken)
        return false;
    state->work += work_of(&path->trace);
    path_build(path, program, state->layout);
    return true;
}

double state_work_of_fast_run(const struct state *state, const struct fast_run *run)
{
    const double start = outcome_is_finding(run->outcome) && !run->was_abandoned ? FAST_FAILURE_WORK
                         : run->had_process || run->was_abandoned                ? FAST_PROCESS_WORK
                                                                                 : FAST_RUN_WORK;
    return start + FAST_STEP_WORK * (double)run->steps + FAST_CALL_WORK * run->calls +
           HIT_WORK * (double)run->hit_count + COUNTER_WORK * state->program->branch_count;
}

void state_run_batch(struct state *state, struct fast_batch *batch)
{
    const struct runner *runner = &state->runner;
    state->broken = state->broken || !runner->run_batch(runner->context, batch, state->err);
    if (state->broken)
        batch->runs.count = 0;
    double work = 0;
    ARRAY_EACH(run, batch->runs)
        work += state_work_of_fast_run(state, run);
    state->work += work;
    state->fast_work += work;
}

void state_mutate(struct state *state, struct custom_mutation *mutation)
{
    const struct runner *runner = &state->runner;
    const size_t asked = mutation->count;
    state->broken = state->broken || !runner->mutate(runner->context, mutation, state->err);
    if (state->broken)
        mutation->count = 0;
    const double work = FAST_PROCESS_WORK * (double)mutation->count +
                        (mutation->count < asked ? FAST_FAILURE_WORK : 0);
    state->work += work;
    state->fast_work += work;
}

void state_build_path(struct state *state, struct path *path)
{
    path->serial = ++state->serials;
    path_build(path, state->program, state->layout);
}

bool state_add_input(struct state *state, const struct input *input)
{
    if (state->inputs_run.used >= MAX_INPUTS_REMEMBERED)
        map_clear(&state->inputs_run);
    return map_add(&state->inputs_run, hash_bytes(input->items, input->count));
}

void state_fade_records(struct state *state)
{
    if (state->coverage.executions < state->faded_at + HALF_LIFE)
        return;
    state->faded_at = state->coverage.executions;
    for (size_t branch = 0; branch < path_branch_limit(state->program); branch++) {
        struct branch_record *record = &state->records[branch];
        record->negations /= 2;
        record->failures /= 2;
        record->failures_at_reset /= 2;
        record->lossy_divergences /= 2;
    }
}
