/* The paper's parameterised heuristic: a path's candidates by falling score, the deepest first
 * among equals. */
#pragma once

#include "base/heap.h"
#include "rank/features.h"
#include "rank/score.h"

struct ranking {
    struct state *state;
    struct scorer scorer;
    struct features features;
    int32_t context_best, context_worst; /* The most and the least that contexts can add. */
    uint32_t failure_limit;
    const struct path *path;
    key_heap queue;
    ARRAY(uint64_t) hopeless; /* The keys of those ruled out, until they count as failures. */
    uint64_t chosen;          /* The key that was given out last. */
};

void ranking_init(struct ranking *ranking, struct state *state, const struct heuristic *heuristic);
void ranking_free(struct ranking *ranking);

/* Ranks the candidates of `path`, which must last until the next call. */
void ranking_survey(struct ranking *ranking, const struct path *path, struct arrival arrival);

/* The best candidate that is left, or NO_CANDIDATE. */
uint32_t ranking_next(struct ranking *ranking);

/* Hears that the latest of those was negated and run. */
void ranking_add_negation(struct ranking *ranking);

/* Lets the count towards the limit of failures begin again, for every branch. */
void ranking_reset_failures(struct ranking *ranking);
