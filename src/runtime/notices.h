/* What a run has to say beside its path: see NOTICE_KINDS. */
#pragma once

#include "runtime/runtime.h"

#pragma GCC visibility push(hidden)

/* Counts a place, if a run is being traced. `line` is 0 if it is not known. */
void notices_add(enum notice_kind kind, const char *place, uint32_t line);

static inline void notices_lose(const char *place, uint32_t line)
{
    notices_add(NOTICE_loss, place, line);
}

/* Says that the path may not tell all that another input would do. Only the first is kept. */
static inline void notices_unfollowed(const char *place, uint32_t line)
{
    notices_add(NOTICE_unfollowed, place, line);
}

#pragma GCC visibility pop
