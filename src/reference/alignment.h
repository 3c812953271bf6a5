/* Which branches of two builds are the same one. */
#pragma once

#include "program/program.h"

enum { NO_COUNTERPART = INT32_MAX };

struct alignment {
    uint32_t *counterparts; /* For each of the old build's, that of the new one. */
    uint64_t *is_aligned;   /* A bitset of the new build's. */
};

void alignment_init(struct alignment *alignment, const struct program *old,
                    const struct program *new);
void alignment_free(struct alignment *alignment);
