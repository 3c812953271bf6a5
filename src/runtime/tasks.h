/* What the other threads and processes of a run are doing, as /proc tells it. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

#pragma GCC visibility push(hidden)

/* This process, as /proc knows it. In a namespace that is not what getpid says. */
uint32_t tasks_own_process(void);

/* True if, of `root` and all its descendants, no thread is ready to run but the caller's. */
bool tasks_others_rest(uint32_t root);

/* Real time, in microseconds. */
uint64_t tasks_now(void);
void tasks_nap(uint64_t micros);

#pragma GCC visibility pop
