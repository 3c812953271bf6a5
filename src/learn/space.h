/* The space that weights are sampled from: a range for each feature. */
#pragma once

#include "base/random.h"
#include "rank/heuristic.h"

#include <stdbool.h>

struct feature_set {
    bool has[FEATURE_COUNT];
};

struct space {
    struct range {
        double low, high;
    } ranges[FEATURE_COUNT];
};

/* To the four decimals that a file holds. */
double space_rounded(double weight);
/* What brings the weights into [-1, 1]. Dividing all of them by one number changes no choice. */
double space_scale(const struct heuristic *heuristic);

/* [-1, 1] for the features in the set. The others always weigh 0. */
void space_init(struct space *space, const struct feature_set *features);
/* Keeps what is near a heuristic. */
void space_centre(struct space *space, const struct heuristic *heuristic);
/* Algorithm 2's Refine: where the two best heuristics agree on a sign, the weaker of their weights
 * becomes the weakest that is sampled. */
void space_refine(struct space *space, const struct heuristic *first,
                  const struct heuristic *second);

/* Sets the weights, and leaves the heuristic's other settings. */
void space_sample(const struct space *space, struct random *random, struct heuristic *heuristic);
