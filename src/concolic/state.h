/* What one trial knows of the program: what has been run, covered and negated. */
#pragma once

#include "base/map.h"
#include "concolic/alteration.h"
#include "concolic/coverage.h"
#include "exec/batch.h"

/* Runs the program under test: a target, or a test's stand-in. */
struct runner {
    void *context;
    bool (*run)(void *context, const struct input *input, uint64_t random_seed,
                struct window window, struct trace *trace, struct error *err);
    /* If set, is target_run_batch. */
    bool (*run_batch)(void *context, struct fast_batch *batch, struct error *err);
    /* If set, is target_check_completeness. */
    void (*check_completeness)(void *context, bool is_on);
    /* If set, these are target_has_mutator and target_mutate. */
    bool (*has_mutator)(void *context);
    bool (*mutate)(void *context, struct custom_mutation *mutation, struct error *err);
    /* If set, is target_know_checksums. */
    void (*know_checksums)(void *context, const struct checksum_list *checksums);
    /* If set, these are the first two for the build before a change. */
    bool (*run_old)(void *context, const struct input *input, uint64_t random_seed,
                    struct window window, struct trace *trace, struct error *err);
    bool (*run_old_batch)(void *context, struct fast_batch *batch, struct error *err);
};

/* What has come of trying to negate one branch. */
struct branch_record {
    uint64_t negated_at; /* The execution that came of its latest negation, from 1; or 0. */
    uint32_t negations;  /* Those that were solved and run. */
    uint32_t failures;   /* Those that had no solution, or none that the solver could find. */
    uint32_t failures_at_reset; /* So many no longer count towards a heuristic's limit. */
    uint32_t lossy_divergences; /* The negations that diverged in a run that lost symbolic data. */
    uint32_t tries;             /* All that a model has heard of. */
    uint16_t unsolved;          /* The latest of those, in a row, that gave nothing to run. */
    bool was_granted;           /* It has had the one usual query that no model may turn down. */
    uint8_t runaways;           /* Those that led to a hang or ran out of memory. */
    uint8_t important_queries, relaxed_queries, relaxed_solutions;
};

struct state {
    const struct program *program;
    const struct layout *layout;
    struct runner runner;
    struct random random;
    struct coverage coverage;
    struct branch_record *records; /* For each branch, hidden ones too. */
    uint64_t faded_at;             /* The execution after which they last faded. */
    struct map inputs_run;         /* Their hashes. */
    uint64_t serials;              /* How many paths have been built. */

    bool is_timed;    /* The clock corrects the work after each turn. */
    double work;      /* An estimate of the time used, which repeats exactly. */
    double fast_work; /* The part of it that went into batches. */
    double log_work;  /* The sum of the logarithms of the work of all `runs`, which are traced. */
    uint64_t runs;
    double relative_work; /* Of the latest run, over their geometric mean. */

    struct solver *solver;
    uint64_t loaded;         /* The serial of the path that it holds. */
    uint64_t salt;           /* Of its queries. */
    int64_t most_query_work; /* If not 0, for any but an exact one. */
    struct alterer alterer;
    double solver_cpu_seconds;

    struct error *err;
    bool broken; /* The program can no longer be run, and `err` says why. */
};

void state_init(struct state *state, const struct program *program, const struct layout *layout,
                struct runner runner, struct solver *solver, uint64_t random_seed,
                struct error *err);
void state_free(struct state *state);

/* Runs `input` and builds its path, outside the budget. If that breaks, the path is empty. */
void state_run(struct state *state, const struct input *input, uint64_t random_seed,
               struct window window, struct path *path);
/* The same on the build before a change, for the input of `own`. False if that breaks. */
bool state_run_old(struct state *state, const struct path *own, const struct program *program,
                   struct path *path);
/* Runs the first of a batch's inputs, and perhaps more, untraced. If that breaks, none has run. */
void state_run_batch(struct state *state, struct fast_batch *batch);
double state_work_of_fast_run(const struct state *state, const struct fast_run *run);
/* Has the harness make mutants. If that breaks, there are none. */
void state_mutate(struct state *state, struct custom_mutation *mutation);
/* Builds `path` from the trace that it holds, under a new serial. */
void state_build_path(struct state *state, struct path *path);

/* Remembers that `input` is run. True if it had not been. */
bool state_add_input(struct state *state, const struct input *input);

/* Lets the records fade, if that is due, so that they go on telling branches apart. */
void state_fade_records(struct state *state);

/* The mean work of a traced execution, choosing and solving included. */
static inline double state_usual_work(const struct state *state)
{
    return (state->work - state->fast_work) / (double)state->coverage.executions;
}

static inline void state_add_failure(struct state *state, uint32_t branch)
{
    state->records[branch].failures += state->records[branch].failures < UINT32_MAX;
}
