/* What a heuristic and its model add to plain `run`, on random seeds that learning never used. */
#pragma once

#include "campaign/campaign.h"

struct gain {
    uint32_t pairs;        /* Of trials that were finished. With under two there is no margin. */
    uint64_t executions;   /* The budget of each trial: this... */
    double seconds;        /* ...or this. */
    double plain, learned; /* The mean coverage. */
    double margin;         /* Of their difference, at 95% confidence. */
};

/* Runs `pairs` trials of `learned`, and as many with the built-in heuristic and model. If the
 * campaign has a time limit, they share what is left of it in place of having a budget of
 * executions. */
bool gain_measure(struct campaign *campaign, struct trial learned, uint32_t pairs,
                  struct gain *gain, struct error *err);

static inline bool gain_is_shown(const struct gain *gain)
{
    return gain->pairs >= 2 && gain->learned - gain->plain > gain->margin;
}
