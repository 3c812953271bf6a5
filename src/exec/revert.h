/* Undoes what a run has changed in an overlay.
 *
 * The kernel forbids changing the layers under a mounted overlay, and mounting a new one means
 * starting the program again, which costs as much as hundreds of runs. So the changes are undone
 * through the overlay itself. A real file or folder that was changed then stays in the upper layer,
 * as a copy, and has to be put right after every run. */
#pragma once

#include "exec/overlay.h"
#include "input/layout.h"

enum { NAME_COST = 4096 }; /* In bytes: a name counts as a page. */

struct reversion {
    int64_t budget; /* In bytes, which copies use up. */
    bool has_copies;
};

/* Leaves the files of `kept` alone, unless that is NULL. False if the budget has run out, or a
 * change cannot be undone in this way. No process may be using the overlay. */
bool revert_overlay(const struct overlay *overlay, const struct layout *kept,
                    struct reversion *reversion);
