/* What one trial knows. The engine keeps it up to date, and strategies choose by it. */
#pragma once

#include "base/map.h"
#include "concolic/coverage.h"
#include "search/trial.h"

/* In branches. In a larger program one hard branch is a smaller share of what there is to find, and
 * the time that it would take is better spent on the easy ones. */
enum { SMALL_PROGRAM = 128 };

/* Runs the program under test: target_run, or a test's stand-in. */
struct runner {
    void *context;
    bool (*run)(void *context, const byte_array *input, uint64_t seed, struct trace *trace,
                struct error *err);
    /* If set, is target_check_completeness. */
    void (*check_completeness)(void *context, bool is_on);
    /* If set, fills in the totals that only it knows: doubts, memory, and CPU beside the solver. */
    void (*account)(void *context, struct trial_totals *totals);
};

/* What has come of trying to negate one branch. */
struct branch_record {
    uint64_t negated_at; /* The execution that came of its latest negation, from 1; or 0. */
    uint32_t negations;  /* Those that were solved and run. */
    uint32_t failures;   /* Those that had no solution, or none that the solver could find. */
    uint32_t strays;     /* Those that diverged in a run that lost symbolic data. */
    uint8_t runaways;    /* Negations that led to a hang or ran out of memory. */
    uint8_t important_queries, relaxed_queries, relaxed_solutions;
};

struct state {
    const struct program *program;
    const struct command *command;
    const struct layout *layout;
    const goal_array *goals;
    struct runner runner;
    struct solver *solver;
    struct random random;
    struct coverage coverage;
    struct branch_record *records; /* For each branch, hidden ones too. */
    struct map inputs_run;         /* Their hashes. */
    struct map contexts;           /* Those in which a candidate has been negated. */
    enum conclusion conclusion;
    double work;     /* An estimate of the time used, in nanoseconds, which repeats exactly. */
    double log_work; /* The sum of the logarithms of the work of all `runs`. */
    uint64_t runs;
    double dearness;    /* The work of the latest run, over their geometric mean. */
    uint64_t salt;      /* Of every query until the next restart. */
    uint64_t forgot_at; /* The execution after which records last faded. */
    uint64_t serials;   /* How many paths have been built. */
    uint64_t loaded;    /* The serial of the path that the solver holds. */
    double solver_cpu_seconds;
    struct error *err;
    bool broken; /* The program can no longer be run, and `err` says why. */
};

void state_init(struct state *state, const struct subject *subject, struct runner runner,
                struct solver *solver, uint64_t seed, struct error *err);
void state_free(struct state *state);

/* Runs `input` and builds its path, outside the budget. If that breaks, the path is empty. */
void state_trace(struct state *state, const byte_array *input, uint64_t seed, struct path *path);
/* Builds `path` from the trace that it holds, under a new serial. */
void state_build_path(struct state *state, struct path *path);

/* Lets what is known of past negations fade, so that it goes on telling branches apart. */
void state_forget_some(struct state *state);

/* Remembers that `input` has been run. True if it had not been. */
bool state_add_input(struct state *state, const byte_array *input);

static inline void state_add_failure(struct state *state, uint32_t branch)
{
    state->records[branch].failures += state->records[branch].failures < UINT32_MAX;
}
