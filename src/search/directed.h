/* Directed search: keeps a campaign's attention on the covered branches that are nearest to its
 * goals. */
#pragma once

#include "concolic/state.h"
#include "search/subject.h"

struct directed {
    const struct state *state;
    const struct subject *subject;
    goal_array goals; /* The subject's, and those of its change. It owns only the array. */
    size_t turn;      /* The goal that was last aimed at. */
    struct cfg_walk walk;
    uint32_t *distances; /* From each branch to that goal. */
    index_array near;
};

void directed_init(struct directed *directed, const struct state *state,
                   const struct subject *subject);
void directed_free(struct directed *directed);

/* True while some goal is not reached. */
bool directed_has_goal(const struct directed *directed);
/* True if the subject has goals, every one is reached, and there is no change to go on with. */
bool directed_is_met(const struct directed *directed);
/* The covered branches nearest to the next goal that is not reached, of which there must be one. */
const index_array *directed_approaches(struct directed *directed);
