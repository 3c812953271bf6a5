/* Finds the calls on a crash context's stack. */
#pragma once

#include "triage/symbols.h"

/* Appends the frames, innermost first, as far as the copy of the stack goes. The symbols must have
 * been loaded from this crash context. */
void unwind_stack(struct symbols *symbols, const struct crash_context *crash, frame_array *frames);
