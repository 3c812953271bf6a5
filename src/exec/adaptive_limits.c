#include "exec/adaptive_limits.h"

#include <assert.h>

/* A first try gets this many times the longest run so far, and at least the other two. */
enum { FACTOR = 4, LEAST_BRANCHES = 100000, LEAST_SHARE_OF_TIME = 32 };

struct limits adaptive_limits_first(const struct adaptive_limits *adaptive, struct limits full)
{
    struct limits early = full;
    early.branches = MIN(full.branches, MAX(LEAST_BRANCHES, FACTOR * adaptive->longest_path));
    if (adaptive->stalls.used || adaptive->stalls.has_zero)
        early.seconds = MIN(full.seconds, MAX(full.seconds / LEAST_SHARE_OF_TIME,
                                              FACTOR * adaptive->longest_seconds));
    return early;
}

bool adaptive_limits_need_retry(struct adaptive_limits *adaptive, const struct trace *trace,
                                struct limits tried, struct limits full)
{
    assert(tried.branches <= full.branches && tried.seconds <= full.seconds);
    if (trace->limit == LIMIT_BRANCHES)
        return tried.branches < full.branches && !map_find(&adaptive->loops, trace->last_branch) &&
               !map_find(&adaptive->stalls, trace->last_branch);
    return trace->limit == LIMIT_TIME && tried.seconds < full.seconds &&
           !map_find(&adaptive->stalls, trace->last_branch);
}

void adaptive_limits_note_end(struct adaptive_limits *adaptive, uint64_t steps, double seconds)
{
    adaptive->longest_path = MAX(adaptive->longest_path, steps);
    adaptive->longest_seconds = MAX(adaptive->longest_seconds, seconds);
}

void adaptive_limits_note_runaway(struct adaptive_limits *adaptive, const struct trace *trace,
                                  uint32_t first_branch)
{
    map_add(trace->limit == LIMIT_TIME ? &adaptive->stalls : &adaptive->loops, first_branch);
}

void adaptive_limits_forget(struct adaptive_limits *adaptive)
{
    adaptive->longest_path = 0;
    map_clear(&adaptive->loops);
}

void adaptive_limits_free(struct adaptive_limits *adaptive)
{
    map_free(&adaptive->loops);
    map_free(&adaptive->stalls);
}
