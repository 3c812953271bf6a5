/* Whether a run's path tells what every input that takes it would do.
 *
 * The engine claims to have run every path only if each run says so. A checked run starts out as
 * followed, and the first step that is not known to be followed ends that: notices_unfollowed. The
 * answer is given only when the run is seen to end, so one that slips away gives none. */
#pragma once

#include "runtime/runtime.h"

#pragma GCC visibility push(hidden)

void completeness_begin_run(void);

/* A model of `parameters` parameters begins. It must take each symbolic argument, and say so. */
void completeness_enter_model(const char *name, uint32_t parameters);
void completeness_take_argument(uint32_t index);

/* The run ends by an exit, or may do so by a fatal signal. */
void completeness_note_exit(void);
void completeness_note_fault(int32_t signal);

#pragma GCC visibility pop
