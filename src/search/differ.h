/* Runs inputs on the old build too, and tells of those on which the two seem to differ. Only triage
 * can say that they do: what a fast run writes may come of chance, or of the runs before it. */
#pragma once

#include "search/monitor.h"

/* Set the first three. */
struct differ {
    struct state *state;
    const struct subject *subject;
    struct monitor *monitor;
    struct fast_batch old;
    ARRAY(struct input) inputs; /* Of that batch. It does not own them. */
    index_array chosen;         /* Their places in the new build's. */
    double work;                /* That the old build has taken. */
    uint64_t far_runs;
    struct map behaviours; /* Hashes of what runs have done near the change. */
    struct map symptoms;   /* How often each has come up. */
    struct map sites;      /* How many symptoms each site has had. */
};

static inline bool differ_is_on(const struct differ *differ)
{
    return differ->state->runner.run_old_batch;
}

/* True if the old build has time for one more run that is not of special interest. */
bool differ_has_time(const struct differ *differ);

/* Compares those of the batch's runs that are worth it, or all. */
void differ_compare(struct differ *differ, struct fast_batch *batch, bool takes_all);
/* Then one that has turned out to be novel, unless that has been done. */
void differ_compare_one(struct differ *differ, struct fast_batch *batch, size_t index);

void differ_free(struct differ *differ);
