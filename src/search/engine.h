/* A running program, a solver and room to search in, for one trial after another. A trial that no
 * clock cuts short gives the same result whatever ran before it. */
#pragma once

#include "search/observer.h"
#include "search/subject.h"

struct engine;

/* `subject` must outlive the engine. NULL on failure. */
struct engine *engine_open(const struct subject *subject, struct error *err);
void engine_close(struct engine *engine);

/* False only if the program can no longer be run. */
bool engine_run_trial(struct engine *engine, const struct trial *trial,
                      const struct trial_observer *observer, struct trial_totals *totals,
                      struct error *err);
