/* Runs a trial in which each input goes both to a forking program and to one that restores its
 * snapshot, and compares the whole traces. It takes the command line of `pathsmith run`:
 *
 *     twins run --seed 1 -n 4000 --file 64 -- ./xmlwf @@
 *
 * It prints its counts as JSON. The first difference ends it, with status 1. */
#include "cli/setup.h"
#include "search/loop.h"

#include <inttypes.h>
#include <stdio.h>

struct twins {
    struct target *restoring, *forking;
    struct trace forked;
};

#define SAME_BYTES(a, b) \
    ((a).count == (b).count && memcmp((a).items, (b).items, (a).count * sizeof *(a).items) == 0)

static bool are_identical(const struct trace *a, const struct trace *b)
{
    return trace_agrees(a, b) && trace_symptom(a) == trace_symptom(b) &&
           a->truncated == b->truncated && a->read_input == b->read_input &&
           SAME_BYTES(a->input, b->input) && SAME_BYTES(a->nodes, b->nodes) &&
           SAME_BYTES(a->tables, b->tables) && a->losses.count == b->losses.count;
}

static bool run_both(void *context, const struct input *input, uint64_t random_seed,
                     struct trace *trace, struct error *err)
{
    struct twins *twins = context;
    const uint64_t restorations = target_snapshot_runs(twins->restoring);
    if (!target_run(twins->restoring, input, random_seed, trace, err) ||
        !target_run(twins->forking, input, random_seed, &twins->forked, err))
        return false;
    /* Threads and timers make two forks differ, and no snapshot is used for them. */
    const bool was_restored =
        target_snapshot_runs(twins->restoring) > restorations || trace->limit == LIMIT_BRANCHES;
    return ((!was_restored || are_identical(trace, &twins->forked)) &&
            !target_doubts(twins->restoring).needs_forks) ||
           FAIL(err, "the traces differ: %zu nodes and %zu steps restored, %zu and %zu forked",
                trace->nodes.count, trace->path.count, twins->forked.nodes.count,
                twins->forked.path.count);
}

static void ignore_discovery(void *context, const struct discovery *discovery)
{
    (void)context, (void)discovery;
}

static bool go_on(void *context, const struct trial_totals *totals)
{
    (void)context, (void)totals;
    return true;
}

static void ignore_loss(void *context, const struct notice *loss)
{
    (void)context, (void)loss;
}

static bool search(const struct subject *subject, const struct options *options,
                   struct twins *twins, struct error *err)
{
    const struct trial trial = {STRATEGY_learned, heuristic_builtin, options->random_seed,
                                .executions = options->executions};
    const struct trial_observer observer = {NULL, ignore_discovery, go_on, ignore_loss};
    struct solver *solver = solver_create();
    struct trial_totals totals;
    const bool ok = loop_run(subject, &(struct resources){{twins, run_both}, solver}, &trial,
                             &observer, &totals, err);
    printf("{\"executions\": %" PRIu64 ", \"restored\": %" PRIu64 ", \"covered\": %u}\n",
           totals.executions, target_snapshot_runs(twins->restoring), totals.covered);
    solver_destroy(solver);
    return ok;
}

static bool compare(const struct subject *subject, const struct options *options, struct error *err)
{
    struct command forking = subject->command;
    forking.always_fork = true;
    struct twins twins = {
        .restoring = target_open(&subject->command, &subject->program.maps, err),
        .forking = target_open(&forking, &subject->program.maps, err),
    };
    const bool ok = twins.restoring && twins.forking && search(subject, options, &twins, err);
    target_close(twins.restoring);
    target_close(twins.forking);
    trace_free(&twins.forked);
    return ok;
}

int main(int argc, char **argv)
{
    struct options options;
    struct subject subject = {0};
    struct error err;
    const bool ok = options_parse(&options, (const char *const *)argv + (argc > 0), &err) &&
                    setup_subject(&subject, &options, &err) && compare(&subject, &options, &err);
    if (!ok)
        fprintf(stderr, "twins: %s\n", err.message);
    setup_free(&subject);
    options_free(&options);
    return !ok;
}
