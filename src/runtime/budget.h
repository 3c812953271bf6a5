/* How much memory and stack the program gets. Both limits are meant for an ordinary build: its
 * static data does not count, and nor does what instrumentation adds to its frames. */
#pragma once

#include "runtime/runtime.h"

#include <pthread.h>

#pragma GCC visibility push(hidden)

/* For the start, once the runtime has its own memory. */
void budget_setup(void);
/* Lets the program map `bytes` more than it had then. */
void budget_limit_memory(uint64_t bytes);
/* True if the run has used more of its main stack than an ordinary build would be given. */
bool budget_has_outgrown_stack(void);

/* The attributes to start a thread with: `asked`, which may be NULL, or a copy of them in `room`
 * with a larger stack. The copy is not to be destroyed. */
const pthread_attr_t *budget_for_thread(const pthread_attr_t *asked, pthread_attr_t *room);

#pragma GCC visibility pop
