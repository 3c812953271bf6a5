/* Whether a run went where it was solved for. */
#pragma once

#include "concolic/path.h"

/* The candidate at which `child` took the other side of `parent`'s candidate `negated`.
 * NO_CANDIDATE if it did not: it diverged. */
uint32_t divergence_find_turn(const struct path *child, const struct path *parent,
                              uint32_t negated);
