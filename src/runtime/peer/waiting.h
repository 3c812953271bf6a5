/* The peer moves only when the whole program waits, so a run repeats. When it has no move left,
 * such a wait ends the run. */
#pragma once

#include "runtime/peer/endpoints.h"

/* Whether a read of `fd` with these flags of recv is to wait. */
bool waiting_blocks(int fd, int flags);
/* Waits until `fd` can be read, unless it is not to block. */
void waiting_to_read(int fd, int flags);

_Noreturn void waiting_end_run(void);
