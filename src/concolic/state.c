/* Everything that can steer a trial starts afresh here, so that its seed alone decides it. */
#include "concolic/state.h"

#include <math.h>

/* A long trial forgets its inputs when it has this many, so that its memory stays flat. */
enum { MAX_INPUTS_REMEMBERED = 1 << 17 };

enum { MAX_CONTEXTS_REMEMBERED = 200000, HALF_LIFE = 2000 /* In executions. */ };

static const double RUN_WORK = 50000, STEP_WORK = 5, CALL_WORK = 150, NODE_WORK = 60;

void state_init(struct state *state, const struct subject *subject, struct runner runner,
                struct solver *solver, uint64_t seed, struct error *err)
{
    *state = (struct state){
        .program = &subject->program,
        .command = &subject->command,
        .layout = &subject->command.layout,
        .goals = &subject->goals,
        .runner = runner,
        .solver = solver,
        .random = {hash_mix(seed)},
        .records = memory_new(path_branch_limit(&subject->program), sizeof *state->records),
        .err = err,
    };
    coverage_init(&state->coverage, state->program);
    solver_reset(solver);
    solver_economise(solver, 1 + state->program->branch_count / SMALL_PROGRAM);
}

void state_free(struct state *state)
{
    coverage_free(&state->coverage);
    free(state->records);
    map_free(&state->inputs_run);
    map_free(&state->contexts);
}

void state_trace(struct state *state, const byte_array *input, uint64_t seed, struct path *path)
{
    const struct runner *runner = &state->runner;
    path_free_if_roomy(path);
    if (state->broken || !runner->run(runner->context, input, seed, &path->trace, state->err)) {
        state->broken = true;
        path->trace.conditions.count = path->trace.covered.count = 0;
    }
    path->seed = seed;
    const double work = RUN_WORK + STEP_WORK * (double)path->trace.steps +
                        CALL_WORK * path->trace.calls + NODE_WORK * (double)path->trace.nodes.count;
    state->work += work;
    state->log_work += log(work);
    state->dearness = work / exp(state->log_work / (double)++state->runs);
    state_build_path(state, path);
}

void state_build_path(struct state *state, struct path *path)
{
    path->serial = ++state->serials;
    path_build(path, state->program);
}

void state_forget_some(struct state *state)
{
    if (state->contexts.used >= MAX_CONTEXTS_REMEMBERED)
        map_clear(&state->contexts);
    if (state->coverage.executions < state->forgot_at + HALF_LIFE)
        return;
    state->forgot_at = state->coverage.executions;
    for (size_t branch = 0; branch < path_branch_limit(state->program); branch++) {
        struct branch_record *record = &state->records[branch];
        record->negations /= 2;
        record->failures /= 2;
        record->strays /= 2;
    }
}

bool state_add_input(struct state *state, const byte_array *input)
{
    if (state->inputs_run.used >= MAX_INPUTS_REMEMBERED)
        map_clear(&state->inputs_run);
    return map_add(&state->inputs_run, hash_bytes(input->items, input->count));
}
