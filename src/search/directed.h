/* Directed search: keeps a campaign's attention on the covered branches that are nearest to its
 * goals. */
#pragma once

#include "concolic/state.h"
#include "search/subject.h"

struct pursuit {
    index_array goal; /* The subject's, or one of its change. */
    uint32_t turns;
    uint32_t nearest[2]; /* The least distance so far: by any calls, and by direct ones. */
    uint32_t stale;      /* Its turns since either fell. */
};

struct directed {
    struct state *state;
    const struct subject *subject;
    ARRAY(struct pursuit) pursuits;
    size_t turn; /* The one that was last aimed at. */
    struct cfg_walk walk;
    uint32_t *distances; /* From each branch to that goal. */
    index_array near;
};

void directed_init(struct directed *directed, struct state *state, const struct subject *subject);
void directed_free(struct directed *directed);

/* True while some goal is not reached. */
bool directed_has_goal(const struct directed *directed);
/* True if the subject has goals, every one is reached, and there is no change to go on with. */
bool directed_is_met(const struct directed *directed);
/* The part of the change's sites that has been reached; 1 if it has none. */
double directed_part_reached(const struct directed *directed);

/* The covered branches nearest to the next goal that is not reached, of which there must be one.
 * Much of a change may be out of reach, so its goals give none ever more often as they come no
 * nearer. */
const index_array *directed_approaches(struct directed *directed);
