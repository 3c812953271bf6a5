/* Where two builds are compared, a traced run lists the symbolic values that it shows its user. */
#pragma once

#include "runtime/term.h"

#pragma GCC visibility push(hidden)

/* `size` may be UP_TO_NUL. */
void outputs_add_bytes(const char *bytes, uint64_t size);

#pragma GCC visibility pop
