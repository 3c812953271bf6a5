/* An update finds the likeliest sum of the example's weights, by Laplace's method, and divides the
 * change among them by how uncertain each is. */
#include "rank/regression.h"

#include "rank/tuning.h"

#include <math.h>

static struct belief first_belief(float variance)
{
    return (struct belief){0, variance, variance};
}

void regression_init(struct regression *regression, size_t specific_count)
{
    struct belief *next = regression->beliefs =
        memory_new(GENERAL_WEIGHT_COUNT + specific_count, sizeof *next);
    for (size_t i = 0; i < PREDICTOR_COUNT; i++)
        for (uint32_t level = 0; level < predictors[i].level_count; level++)
            *next++ = first_belief(predictors[i].variance);
    while (specific_count--)
        *next++ = first_belief(SPECIFIC_VARIANCE);
}

void regression_free(struct regression *regression)
{
    free(regression->beliefs);
}

float regression_predict(const struct regression *regression, const struct example *example)
{
    float sum = 0;
    for (uint32_t i = 0; i < example->count; i++)
        sum += regression->beliefs[example->weights[i]].mean;
    return fminf(fmaxf(sum, -LARGEST_PREDICTION), LARGEST_PREDICTION);
}

/* By Newton's method, which overshoots only upwards. */
static double likeliest_shift(double events, double expected, double variance)
{
    enum { MOST_STEPS = 8 };
    static const double close_enough = 0.01;
    double shift = 0, step = 1;
    for (uint32_t i = 0; i < MOST_STEPS && fabs(step) > close_enough; i++) {
        const double rate = expected * exp(shift);
        step = (events - rate - shift / variance) / (rate + 1 / variance);
        shift += fmin(step, 1);
    }
    return shift;
}

void regression_learn(struct regression *regression, const struct example *example, double reward,
                      double usual)
{
    double variance = 0;
    for (uint32_t i = 0; i < example->count; i++)
        variance += regression->beliefs[example->weights[i]].variance;
    const double exposure = usual / DISPERSION;
    const double expected = exposure * exp(regression_predict(regression, example));
    const double shift = likeliest_shift(reward / DISPERSION, expected, variance);
    const double rate = expected * exp(shift), precision = rate / (1 + rate * variance);
    for (uint32_t i = 0; i < example->count; i++) {
        struct belief *belief = &regression->beliefs[example->weights[i]];
        const double own = belief->variance;
        belief->mean += (float)(shift * own / variance);
        belief->variance += (float)((belief->first_variance - own) * fmin(exposure * DRIFT, 1) -
                                    own * own * precision);
    }
}
