/* Holds what is costly to set up, a running program and a solver, from one trial to the next. */
#include "search/engine.h"

#include "base/clock.h"
#include "search/loop.h"

#include <sys/resource.h>

struct engine {
    const struct subject *subject;
    struct target *target;
    struct target *old; /* The reference's, or NULL. */
    struct solver *solver;
    double our_start, program_start; /* The CPU times when the trial began. */
};

struct engine *engine_open(const struct subject *subject, struct error *err)
{
    struct target *target = target_open(&subject->command, &subject->program.maps, err);
    if (!target)
        return NULL;
    const bool has_old = reference_exists(&subject->reference);
    struct target *old = has_old ? reference_start(&subject->reference, err) : NULL;
    if (has_old && !old) {
        target_close(target);
        return NULL;
    }
    const struct engine engine = {subject, target, old, .solver = solver_create()};
    return memory_copy(&engine, sizeof engine);
}

void engine_close(struct engine *engine)
{
    if (!engine)
        return;
    target_close(engine->old);
    target_close(engine->target);
    solver_destroy(engine->solver);
    free(engine);
}

static bool run_target(void *context, const struct input *input, uint64_t random_seed,
                       struct window window, struct trace *trace, struct error *err)
{
    const struct engine *engine = context;
    target_restrict(engine->target, window);
    return target_run(engine->target, input, random_seed, trace, err);
}

static bool run_batch(void *context, struct fast_batch *batch, struct error *err)
{
    const struct engine *engine = context;
    return target_run_batch(engine->target, batch, err);
}

static bool run_old(void *context, const struct input *input, uint64_t random_seed,
                    struct window window, struct trace *trace, struct error *err)
{
    const struct engine *engine = context;
    target_restrict(engine->old, window);
    return target_run(engine->old, input, random_seed, trace, err);
}

static bool run_old_batch(void *context, struct fast_batch *batch, struct error *err)
{
    const struct engine *engine = context;
    return target_run_batch(engine->old, batch, err);
}

static void check_completeness(void *context, bool is_on)
{
    const struct engine *engine = context;
    target_check_completeness(engine->target, is_on);
}

static bool has_mutator(void *context)
{
    const struct engine *engine = context;
    return target_has_mutator(engine->target);
}

static bool mutate(void *context, struct custom_mutation *mutation, struct error *err)
{
    const struct engine *engine = context;
    return target_mutate(engine->target, mutation, err);
}

static void know_checksums(void *context, const struct checksum_list *checksums)
{
    const struct engine *engine = context;
    target_know_checksums(engine->target, checksums);
}

static double program_cpu_seconds(const struct engine *engine)
{
    return target_cpu_seconds(engine->target) + (engine->old ? target_cpu_seconds(engine->old) : 0);
}

static void read_meter(void *context, struct trial_totals *totals)
{
    const struct engine *engine = context;
    struct rusage usage = {0};
    getrusage(RUSAGE_SELF, &usage);
    totals->peak_memory = (uint64_t)usage.ru_maxrss * 1024;
    totals->doubts = target_doubts(engine->target);
    totals->program_cpu_seconds = program_cpu_seconds(engine) - engine->program_start;
    totals->cpu_seconds = clock_cpu() - engine->our_start + totals->program_cpu_seconds;
}

bool engine_run_trial(struct engine *engine, const struct trial *trial,
                      const struct trial_observer *observer, struct trial_totals *totals,
                      struct error *err)
{
    engine->our_start = clock_cpu();
    engine->program_start = program_cpu_seconds(engine);
    target_forget(engine->target);
    if (engine->old)
        target_forget(engine->old);
    const struct resources resources = {
        .runner = {engine, run_target, run_batch, check_completeness, has_mutator, mutate,
                   know_checksums, run_old, engine->old ? run_old_batch : NULL},
        .solver = engine->solver,
        .meter = {engine, read_meter},
    };
    return loop_run(engine->subject, &resources, trial, observer, totals, err);
}
