/* Input that the program writes to a pipe or a file is still input when it is read back, by any
 * process of the run. */
#pragma once

#include "runtime/term.h"

#pragma GCC visibility push(hidden)

/* The one that `fd` is about to read, or NULL. */
const struct conduit *conduits_behind(int32_t fd);

/* A byte that it does not know is a concrete 0. */
struct term conduit_byte(const struct conduit *conduit, uint64_t position);
/* Says that `size` bytes at `buffer` came from `position` in it. */
void conduit_label(const struct conduit *conduit, uint64_t position, const void *buffer,
                   uint64_t size);

/* The same for a mapping, which may not be readable. */
void conduit_map(const struct conduit *conduit, uint64_t position, const void *memory,
                 uint64_t size);

/* Says that the file can now be changed through memory, which is not seen. */
void conduits_share(int32_t fd);

/* How many bytes wait in a pipe or a socket. */
uint64_t conduits_queued(int32_t fd);

#pragma GCC visibility pop
