/* The other processes of a run. They add to its trace as threads do. A child goes first, until it
 * ends or waits, so that the order of their branches repeats. */
#pragma once

#include "runtime/runtime.h"

enum { USUAL_PATIENCE = 20000 }; /* In microseconds. */

#pragma GCC visibility push(hidden)

void relatives_setup(void);
/* In a program that a run has started. */
void relatives_join(void);

/* Waits until all other threads and processes wait too, but no longer than so many microseconds. */
void relatives_give_way(uint64_t patience);

#pragma GCC visibility pop
