/* Keeps a campaign's attention on the covered branches that are nearest to its goals. */
#pragma once

#include "concolic/state.h"

struct aim {
    const struct state *state;
    size_t turn; /* The goal that was last aimed at. */
    struct cfg_walk walk;
    uint32_t *distances; /* From each branch to that goal. */
    index_array near;
};

void aim_init(struct aim *aim, const struct state *state);
void aim_free(struct aim *aim);

/* True if there are goals, and every one is reached. */
bool aim_is_met(const struct aim *aim);
/* The covered branches nearest to the next goal that is not reached, of which there must be one. */
const index_array *aim_approaches(struct aim *aim);
