/* Directed search: keeps a campaign's attention on the covered branches that are nearest to its
 * goals. */
#pragma once

#include "concolic/state.h"
#include "search/subject.h"

struct directed {
    const struct state *state;
    const goal_array *goals;
    size_t turn; /* The goal that was last aimed at. */
    struct cfg_walk walk;
    uint32_t *distances; /* From each branch to that goal. */
    index_array near;
};

void directed_init(struct directed *directed, const struct state *state, const goal_array *goals);
void directed_free(struct directed *directed);

/* True if there are goals, and every one is reached. */
bool directed_is_met(const struct directed *directed);
/* The covered branches nearest to the next goal that is not reached, of which there must be one. */
const index_array *directed_approaches(struct directed *directed);
