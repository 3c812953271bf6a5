/* What keeps each branch that was never reached out of reach. */
#pragma once

#include "report/model.h"

/* What may stand in the place of a blocker. */
enum {
    BEHIND_POINTER = INT32_MAX - 1, /* A call through a pointer ran, and went elsewhere. */
    NO_BLOCKER = INT32_MAX,         /* It is covered, or no code that has run leads to it. */
};

/* A blocker is an uncovered branch whose opposite is covered. It is its own blocker, and that of
 * the branches to which it is the nearest. */
struct blockers {
    uint32_t *of;      /* For each branch. */
    index_array order; /* The branches that have one, or are behind a pointer; the nearest first. */
    uint32_t *ranks;   /* For each of those, its place in that order. */
};

void blockers_find(struct blockers *blockers, const struct report_model *report);
void blockers_free(struct blockers *blockers);

/* That of the nearest of these branches. */
uint32_t blockers_nearest(const struct blockers *blockers, const index_array *branches);
