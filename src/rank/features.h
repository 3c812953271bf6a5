/* Works out the features of a path's candidates. */
#pragma once

#include "concolic/state.h"
#include "rank/feature_table.h"
#include "rank/frontier.h"

/* The features that features_of_context gives. Each implies the one before it, and the first
 * implies context_1_seen. */
#define CONTEXT_FEATURES                                                                       \
    (FEATURE_BIT(context_2_seen) | FEATURE_BIT(context_3_seen) | FEATURE_BIT(context_4_seen) | \
     FEATURE_BIT(context_5_seen))

/* How the search came to a path. */
struct arrival {
    uint32_t position; /* Of the candidate just negated; NO_CANDIDATE after a restart. */
    bool diverged;
};

struct features {
    struct state *state;
    feature_set wanted; /* No work is done for the others, which may read as false. */
    struct frontier frontier;
    struct map contexts;   /* Those in which a candidate has been negated. */
    uint32_t top_sizes[3]; /* The fewest branches among the largest 10, 20, 30% of functions. */

    /* Of the path last surveyed. */
    const struct path *path;
    struct arrival arrival;
    index_array branches;     /* Those of its candidates, once each. */
    uint32_t *occurrences;    /* For each branch. */
    feature_set *branch_sets; /* For each branch: its static features and those of BRANCH scope. */
    uint32_t most, fewest;    /* Occurrences of one branch. */
    uint32_t most_uncovered;  /* Branches in one function. */
    ARRAY(feature_set) sets;  /* For each candidate: all but the CONTEXT_FEATURES. */
};

/* At first none is wanted. */
void features_init(struct features *features, struct state *state);
void features_free(struct features *features);

void features_want(struct features *features, feature_set wanted);

/* Fills features->sets. `path` must last until the next survey. */
void features_survey(struct features *features, const struct path *path, struct arrival arrival);
/* The rest of a candidate's features. They cost more than all the others together. */
feature_set features_of_context(struct features *features, uint32_t candidate);
/* Hears that a candidate of the surveyed path has been negated. */
void features_add_negation(struct features *features, uint32_t candidate);
