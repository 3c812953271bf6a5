/* A hang that runs to the full limits costs as much as thousands of runs. So this learns how long
 * runs usually are, and takes one for a hang much sooner if it is where one has hung before. */
#pragma once

#include "base/map.h"
#include "exec/command.h"
#include "exec/trace.h"

/* All zeros knows nothing. */
struct adaptive_limits {
    uint64_t longest_path; /* Of the runs that ended... */
    double longest_seconds;
    struct map loops;  /* The last branches of runs that were cut early and then did hang... */
    struct map stalls; /* ...and of those that met the clock. */
};

/* The limits for a first try. */
struct limits adaptive_limits_first(const struct adaptive_limits *adaptive, struct limits full);
/* True if a try was cut too soon to tell, and must be made again under the full limits. */
bool adaptive_limits_need_retry(struct adaptive_limits *adaptive, const struct trace *trace,
                                struct limits tried, struct limits full);

/* Hears of a run that ended by itself. */
void adaptive_limits_note_end(struct adaptive_limits *adaptive, uint64_t steps, double seconds);
/* Hears of a run that went over a limit. Its first try had ended at `first_branch`. */
void adaptive_limits_note_runaway(struct adaptive_limits *adaptive, const struct trace *trace,
                                  uint32_t first_branch);

/* Forgets what could change a result that repeats. One that met the clock never does. */
void adaptive_limits_forget(struct adaptive_limits *adaptive);
void adaptive_limits_free(struct adaptive_limits *adaptive);
