/* What lies just beyond a branch in the CFG and has not been covered yet. */
#pragma once

#include "concolic/coverage.h"

struct outlook;

struct frontier {
    const struct coverage *coverage;
    struct cfg_walk walk;
    struct outlook *outlooks; /* For each of the program's own branches. */
};

void frontier_init(struct frontier *frontier, const struct coverage *coverage);
void frontier_free(struct frontier *frontier);

/* True if `branch` or one of its successors is uncovered. */
bool frontier_has_uncovered(struct frontier *frontier, uint32_t branch);
/* The branch count of the largest unreached function that starts within two steps, or 0. */
uint32_t frontier_unreached_size(struct frontier *frontier, uint32_t branch);
