/* A trial's books: its totals, its budget, and what its observer has been told. */
#pragma once

#include "concolic/state.h"

struct monitor {
    const struct trial *trial;
    const struct trial_observer *observer; /* It, or any of its functions, may be NULL. */
    const struct state *state;
    struct trial_totals *totals;
    uint64_t budget; /* In executions; 0 for no limit. */
    double started, next_progress, next_recap; /* By clock_now. */
    bool stopped;                              /* By the clock or by the observer. */
    bool told_any;
    struct map findings;  /* Of each finding told, its outcome and last branch. */
    index_array untested; /* The branches that only runs which went wrong have taken. */
    index_array news;     /* The branches to tell of for the latest run. */
    ARRAY(struct notice) notices;
    struct map notice_numbers; /* The hash of a kind and a site -> its index in `notices`, plus 1. */
};

void monitor_start(struct monitor *monitor, const struct trial *trial,
                   const struct trial_observer *observer, const struct state *state,
                   struct trial_totals *totals);
/* Completes the totals, gives the last recap, and frees the monitor. */
void monitor_finish(struct monitor *monitor);

/* Raises the budget, if need be, so that half of it is left after the initial inputs. */
void monitor_allow_for(struct monitor *monitor, uint64_t initial_inputs);

/* False once the trial is over. Reports progress when that is due. */
bool monitor_may_continue(struct monitor *monitor);
/* True if an input has come from elsewhere, which is then in `input`. */
bool monitor_take_offer(const struct monitor *monitor, byte_array *input);
/* Counts the execution that the state's coverage has just taken in. */
void monitor_count(struct monitor *monitor, const struct trace *trace);
