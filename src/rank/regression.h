/* Predicts how many times the usual yield an attempt will have, and learns from each one: Bayesian
 * Poisson regression, with an independent normal belief in each weight. */
#pragma once

#include "rank/predictors.h"

struct belief {
    float mean, variance, first_variance;
};

struct regression {
    struct belief *beliefs;
};

/* The weights from GENERAL_WEIGHT_COUNT on are the caller's to give a meaning. All start at 0. */
void regression_init(struct regression *regression, size_t specific_count);
void regression_free(struct regression *regression);

/* The logarithm of that ratio. */
float regression_predict(const struct regression *regression, const struct example *example);

/* `usual` is what the attempt's work would have earned at the usual yield. */
void regression_learn(struct regression *regression, const struct example *example, double reward,
                      double usual);
