/* The tier between the exact sets and Z3: bounds and checked guesses, the cheapest first. */
#pragma once

#include "solver/bounds.h"
#include "solver/enumerate.h"

/* All zeros is ready for use. */
struct guesser {
    bounds_array bounds;
    struct enumerator enumerator;
};

/* Works on a widened slice until its fuel runs out. On VERDICT_SAT the candidate satisfies it. */
enum verdict guess_slice(struct guesser *guesser, struct slice *slice);
void guess_free(struct guesser *guesser);
