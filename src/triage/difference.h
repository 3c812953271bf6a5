/* Confirms, describes and minimises an input on which the two builds seem to differ. */
#pragma once

#include "triage/duel.h"
#include "triage/triage.h"

/* In these, false means that a build can no longer be run. */

/* The outcome is OUTCOME_DIFFERENCE, or else OUTCOME_EXIT. `does_fail` says whether the difference
 * is that the new build fails. */
bool difference_examine(struct duel *duel, const struct changed_code *code,
                        const struct source_map *sources, const struct input *input,
                        struct diagnosis *diagnosis, bool *does_fail, struct error *err);

/* Replaces them with a smaller input that differs in the same aspect, if it finds one. */
bool difference_minimise(struct duel *duel, const struct changed_code *code,
                         const struct source_map *sources, struct input *input,
                         struct diagnosis *diagnosis, struct effort effort, struct error *err);
