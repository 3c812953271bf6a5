#include "exec/watchdog.h"

#include "base/clock.h"
#include "exec/processes.h"

#include <math.h>

/* In seconds. On a machine where looking is slow, it takes at most a tenth of the time. */
static const double SHORTEST_PAUSE = 0.025, PAUSE_FACTOR = 9;

/* The kernel's limit misses shared mappings and all of AddressSanitizer's heap. A process may hold
 * twice the limit and this, which leaves room for the channel and for a sanitizer's own needs. */
enum { SPARE_MEMORY = 512 << 20 };

struct watchdog watchdog_start(const struct supervisor *supervisor, const struct launch *launch,
                               double seconds)
{
    const double now = clock_now();
    return (struct watchdog){supervisor, launch, now + seconds,
                             launch->confinement.is_on ? now + SHORTEST_PAUSE : INFINITY};
}

static enum limit look(struct watchdog *watchdog)
{
    const double began = clock_cpu();
    const struct resource_usage usage = processes_usage(watchdog->supervisor->pid);
    if (usage.threads > MAX_THREADS)
        return LIMIT_PROCESSES;
    if (usage.resident_bytes / 2 > watchdog->launch->command->limits.memory + SPARE_MEMORY / 2)
        return LIMIT_MEMORY;
    if (!scratch_fits(watchdog->launch->scratch, usage.nameless_bytes))
        return LIMIT_DISK;
    watchdog->next_look = clock_now() + fmax(SHORTEST_PAUSE, PAUSE_FACTOR * (clock_cpu() - began));
    return LIMIT_NONE;
}

enum limit watchdog_poll(struct watchdog *watchdog, struct pollfd *watched, size_t count)
{
    for (;;) {
        const double now = clock_now();
        if (now >= watchdog->deadline)
            return LIMIT_TIME;
        const enum limit limit = now >= watchdog->next_look ? look(watchdog) : LIMIT_NONE;
        if (limit != LIMIT_NONE)
            return limit;
        const double pause = fmin(watchdog->deadline, watchdog->next_look) - now;
        const int ready = poll(watched, count, (int)ceil(fmin(fmax(pause, 0) * 1000, INT32_MAX)));
        if (ready != 0)
            return LIMIT_NONE;
    }
}
