/* The anchor of a branch is the input byte that the program tested last before it took the branch.
 *
 * A parser decides on tokens, which are concrete, so no condition ties its branches to the input.
 * But the token that it has just read ends at the anchor, and the next one starts after it. */
#pragma once

#include "exec/trace.h"
#include "mutate/mutator.h"

/* The offset of that byte, for the first time that `trace` took `branch`, which may be hidden. */
uint32_t anchor_of(const struct trace *trace, uint32_t branch);
