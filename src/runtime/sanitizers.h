/* What the runtime knows of the sanitizers that a program may have been built with. */
#pragma once

#include "runtime/runtime.h"

#pragma GCC visibility push(hidden)

/* The program's sanitizer, if it is one that cannot work under Pathsmith. */
enum sanitizer sanitizers_unsupported(void);

/* Takes each piece of text that a sanitizer prints. True once a report of a fault has begun.
 * `site` then comes to tell kinds and places of faults apart, but not their addresses or values. */
bool sanitizers_hear(const char *text, uint32_t *site);

#pragma GCC visibility pop
