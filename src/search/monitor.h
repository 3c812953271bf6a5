/* A trial's books: its totals, its budget, and what its observer has been told. */
#pragma once

#include "search/observer.h"
#include "search/stage.h"

/* Either is 0 for no limit. */
struct budget {
    uint64_t executions;
    double seconds;
};

/* If set, fills in the totals that the search cannot know: doubts, memory, and most CPU times. */
struct meter {
    void *context;
    void (*read)(void *context, struct trial_totals *totals);
};

struct monitor {
    struct budget budget;
    struct meter meter;
    const struct trial_observer *observer;
    const struct state *state;
    struct trial_totals *totals;
    enum stage_kind stage;                              /* That the time is charged to. */
    double started, charged, next_progress, next_recap; /* By clock_now. */
    bool stopped;                                       /* By the clock or by the observer. */
    bool told_any;
    struct map findings;   /* The symptom of each finding told. */
    struct map suspicions; /* How many runs have had each. */
    index_array untested;  /* The branches that only runs which give no test have taken. */
    index_array news;      /* The branches to tell of for the latest run. */
    ARRAY(struct notice) notices;
    struct map
        notice_numbers; /* The hash of a kind and a site -> its index in `notices`, plus 1. */
};

/* `observer` may be NULL. */
void monitor_start(struct monitor *monitor, struct budget budget, struct meter meter,
                   const struct trial_observer *observer, const struct state *state,
                   struct trial_totals *totals);
/* Completes the totals, gives the last recap, and frees the monitor. */
void monitor_finish(struct monitor *monitor);

/* False once the trial is over. Reports progress when that is due. */
bool monitor_may_continue(struct monitor *monitor);

/* The same for runs that are not on the budget of executions. */
bool monitor_has_time(struct monitor *monitor);

/* The time since that was last asked, and from now on, is this stage's. */
static inline void monitor_charge(struct monitor *monitor, enum stage_kind stage)
{
    monitor->stage = stage;
}

/* True if an input has come from elsewhere, which is then in `input`. */
bool monitor_take_offer(const struct monitor *monitor, struct input *input);

static inline void monitor_count_fast(struct monitor *monitor, enum stage_kind stage, size_t runs)
{
    monitor->totals->stages[stage].fast_executions += runs;
}

/* True if any run has leaked, or survived a violation. */
static inline bool monitor_has_suspicions(const struct monitor *monitor)
{
    return monitor->suspicions.used;
}

/* Tells of an input on which the old build seems to behave otherwise. */
void monitor_tell_difference(struct monitor *monitor, const struct input *input, uint64_t symptom);

/* Counts the execution that the state's coverage has just taken in. */
void monitor_count(struct monitor *monitor, const struct result *result);
