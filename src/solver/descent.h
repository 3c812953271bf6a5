/* A local search for slices with floating point, which Z3 takes seconds over and libm puts beyond
 * it. */
#pragma once

#include "solver/slice.h"

/* True if it has made the candidate satisfy the slice. It leaves half of the fuel. */
bool descent_search(struct slice *slice);
