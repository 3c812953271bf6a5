/* How a path came to a candidate. Its k-context is its branch and the k - 1 nearest earlier
 * branches of the trace, concrete ones too, that do not dominate it: those that do are on every way
 * there, and so tell nothing. */
#pragma once

#include "concolic/path.h"

enum { MAX_CONTEXT = 5 };

/* In steps. Further would be slow after a long loop whose every branch dominates the candidate. */
enum { MAX_LOOK_BACK = 128 };

struct contexts {
    uint64_t hashes[MAX_CONTEXT]; /* Of the k-context at k - 1. Each covers the one before it. */
};

struct contexts context_of(const struct program *program, const struct path *path,
                           uint32_t candidate);
