/* Puts into words a violation that a run has seen for itself. */
#pragma once

#include "triage/symbols.h"

/* Its heading, as AddressSanitizer would have it. */
const char *violation_heading(const struct violation *violation);

/* Fills the heading, the detail, the fault and the object. For a leak, `frames` becomes the stack
 * of the allocation. */
void violation_describe(struct diagnosis *diagnosis, const struct violation *violation,
                        struct symbols *symbols, frame_array *frames);

/* The innermost of the program's own frames that is not a wrapper of malloc or free; or NULL. */
const struct frame *violation_caller(const frame_array *frames);
