/* Runs what is proposed, at either speed, and tells the monitor and the scheduler what came of it.
 */
#pragma once

#include "search/checksums.h"
#include "search/differ.h"
#include "search/scheduler.h"

/* Set up the first four. */
struct executor {
    struct state state;
    struct monitor monitor;
    struct scheduler scheduler;
    struct differ differ;
    struct path path; /* The latest, unless a stage has taken it. */
    struct fast_batch batch;
    struct map failures; /* How many fast runs have failed in each way. */
    struct checksums checksums;
    struct input repaired, compared;
    uint64_t unbalanced_runs; /* Fast ones that may have leaked. */
};

bool executor_may_continue(struct executor *self);

void executor_run_inputs(struct executor *self, const struct proposal *proposal);
/* Runs the input that solves a proposal's negation. */
void executor_run_solution(struct executor *self, const struct proposal *proposal,
                           const struct input *input, uint64_t random_seed);

/* Frees all but the first three. */
void executor_free(struct executor *self);
