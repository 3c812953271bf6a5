/* Where the program's blocks on the heap begin and end, to within 16 bytes.
 *
 * The code does not say how long a table on the heap is. What lies beyond it is no entry, and holds
 * malloc's own words, some of which differ from one process to the next. */
#pragma once

#include "runtime/objects.h"

#pragma GCC visibility push(hidden)

void blocks_setup(void);
void blocks_begin_run(void);
void blocks_add(uint64_t address, uint64_t size);
/* The part of `extent` that no known end of a block separates from `address`, which is in it. */
struct extent blocks_clip(struct extent extent, uint64_t address);

#pragma GCC visibility pop
