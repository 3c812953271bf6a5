/* What a run has to say beside its path: see NOTICE_KINDS. */
#pragma once

#include "runtime/runtime.h"

#pragma GCC visibility push(hidden)

/* Counts a place, if a run is being traced. `line` is 0 if it is not known. Gives the notice's
 * number, from 1, or 0 if there is none. */
uint32_t notices_add(enum notice_kind kind, const char *place, uint32_t line);

/* Whether the run is checked for completeness, and has passed so far. */
static inline bool notices_all_followed(void)
{
    return __pathsmith_call.is_checked;
}

/* Says that the path may not tell what another input would do here. That ends the checks. */
static inline void notices_unfollowed(const char *place, uint32_t line)
{
    if (notices_all_followed())
        notices_add(NOTICE_unfollowed, place, line);
    __pathsmith_call.is_checked = false;
}

static inline void notices_lose(const char *place, uint32_t line)
{
    notices_add(NOTICE_loss, place, line);
    notices_unfollowed(place, line);
}

#pragma GCC visibility pop
