/* What a heuristic and its model add to plain `run`, on random seeds that learning never used. */
#pragma once

#include "campaign/campaign.h"

enum { GAIN_FEWEST_PAIRS = 4 };

struct gain {
    uint32_t pairs;        /* Of trials that were finished; 0 if those were too few. */
    uint64_t executions;   /* The budget of each trial: this... */
    double seconds;        /* ...or this. */
    double plain, learned; /* The mean coverage. */
    double margin;         /* Of their difference, at 95% confidence. */
};

/* Runs about `pairs` trials of each. If the campaign has a time limit, they share what is left of
 * it in place of having a budget of executions. */
bool gain_measure(struct campaign *campaign, const struct trial *plain, const struct trial *learned,
                  uint32_t pairs, struct gain *gain, struct error *err);
