/* How far each branch is from an uncovered one in the CFG, and where a path strays from the way
 * there. */
#pragma once

#include "concolic/coverage.h"

struct cfg_distance {
    const struct coverage *coverage;
    struct cfg_walk walk;
    index_array uncovered;
    uint32_t *steps; /* For each of the program's own branches. */
};

void cfg_distance_init(struct cfg_distance *distances, const struct coverage *coverage);
void cfg_distance_free(struct cfg_distance *distances);

/* Brings the distances up to date with the coverage. */
void cfg_distance_renew(struct cfg_distance *distances);
/* In steps; CFG_FAR if there is no way. */
uint32_t cfg_distance_of(const struct cfg_distance *distances, uint32_t branch);

/* Follows `path` on from the candidate `turn` for as long as each step brings it nearer. Replaces
 * `shortcuts` with the candidates on the way whose opposites would bring it nearer, in order. */
void cfg_distance_follow(struct cfg_distance *distances, const struct path *path, uint32_t turn,
                         index_array *shortcuts);
