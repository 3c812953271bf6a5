/* Confirms, describes and minimises an input on which the two builds seem to differ. */
#pragma once

#include "base/map.h"
#include "triage/duel.h"
#include "triage/triage.h"

/* A fingerprint's first digits tell its place. That may show in many kinds of line. */
enum { PLACE_DIGITS = 8, MOST_AT_A_PLACE = 3 };

/* Set the first three. */
struct comparer {
    struct duel *duel;
    const struct changed_code *code;
    const struct source_map *sources;
    struct map confirmed; /* The hashes of fingerprints; and of places, with how many each has. */
};

/* In these, false means that a build can no longer be run. */

/* The outcome is OUTCOME_DIFFERENCE, or else OUTCOME_EXIT, as also for one that repeats what is
 * known. `does_fail` says whether the difference is that the new build fails. */
bool difference_examine(struct comparer *comparer, const struct input *input,
                        struct diagnosis *diagnosis, bool *does_fail, struct error *err);

/* Replaces them with a smaller input that differs in the same aspect, if it finds one. */
bool difference_minimise(struct comparer *comparer, struct input *input,
                         struct diagnosis *diagnosis, struct effort effort, struct error *err);
