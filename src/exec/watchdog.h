/* Waits for the program, and meanwhile keeps an eye on what the kernel cannot limit for us: the
 * number of its processes, their size, and that of its files. A quick run is never looked at. */
#pragma once

#include "exec/supervisor.h"
#include "exec/trace.h"

#include <poll.h>

struct watchdog {
    const struct supervisor *supervisor;
    const struct launch *launch;
    double deadline, next_look; /* By clock_now. */
};

struct watchdog watchdog_start(const struct supervisor *supervisor, const struct launch *launch,
                               double seconds);

/* Waits until one of the descriptors is ready or a signal arrives, and returns LIMIT_NONE; or until
 * the program has gone over a limit. */
enum limit watchdog_poll(struct watchdog *watchdog, struct pollfd *watched, size_t count);
