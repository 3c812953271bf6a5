#include "exec/thrift.h"

#include "base/memory.h"

#include <math.h>

enum { STEPS_FACTOR = 16, MEGABYTES_FACTOR = 8, LEAST_STEPS = 100000 };
enum { MEMORY = 256, FIRST_RUNS = 8 };
/* A budget is doubled once in so many times, and then again. So the mean cost stays bounded. */
enum { DOUBLING_ODDS = 3, MOST_DOUBLINGS = 12 };

struct expense thrift_budget(const struct thrift *thrift, uint64_t draw)
{
    uint32_t doublings = thrift->runs < FIRST_RUNS ? MOST_DOUBLINGS : 0;
    for (; doublings < MOST_DOUBLINGS && draw % DOUBLING_ODDS == 0; draw /= DOUBLING_ODDS)
        doublings++;
    return (struct expense){
        (uint64_t)fmax(STEPS_FACTOR * exp(thrift->log_steps), LEAST_STEPS) << doublings,
        (uint64_t)(MEGABYTES_FACTOR * exp(thrift->log_megabytes)) << doublings,
    };
}

void thrift_note(struct thrift *thrift, struct expense spent)
{
    thrift->runs += thrift->runs < MEMORY;
    thrift->log_steps += (log1p((double)spent.steps) - thrift->log_steps) / thrift->runs;
    thrift->log_megabytes +=
        (log1p((double)spent.megabytes) - thrift->log_megabytes) / thrift->runs;
}
