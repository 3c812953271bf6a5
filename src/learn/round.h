/* What the learners share: a round scores samples once each (Find), and may score the best again on
 * several random seeds (Check). */
#pragma once

#include "learn/learner.h"

/* A heuristic that takes part in a round. */
struct individual {
    struct heuristic heuristic;
    uint32_t sample; /* Its place in Find, which breaks ties. */
    double score;
};

struct round {
    uint32_t number;
    double patience; /* The seconds after which a check is cut short; 0 for never. */
    struct round_report report;
    ARRAY(struct individual) population; /* Best first. */
};

/* Evaluates the samples, and makes individuals of those that were scored. */
bool round_find(struct learner *learner, struct round *round, struct series *series,
                struct error *err);
/* Scores the individuals by their means over `*checks` random seeds: those that all of them
 * finished. */
bool round_check(struct learner *learner, struct round *round, uint32_t *checks, struct error *err);
/* Adds the round to the learning, and tells the objective. */
bool round_end(struct learner *learner, const struct round *round, struct error *err);
