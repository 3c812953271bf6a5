/* Only the order of scores matters, so the weights are scaled until the largest fills 24 bits. The
 * sum of all of them still fits in 31. */
#include "rank/score.h"

#include <math.h>

static const double LARGEST_WEIGHT = 1 << 24;

static double finite_weight(const struct heuristic *heuristic, int32_t feature)
{
    return isfinite(heuristic->weights[feature]) ? heuristic->weights[feature] : 0;
}

static void add_weight(struct scorer *scorer, int32_t feature, int32_t weight)
{
    if (weight)
        scorer->weighted |= (feature_set)1 << feature;
    for (int32_t byte = 0; byte < 256; byte++)
        if (byte >> (feature % 8) & 1)
            scorer->tables[feature / 8][byte] += weight;
}

void score_init(struct scorer *scorer, const struct heuristic *heuristic)
{
    *scorer = (struct scorer){0};
    double largest = 0;
    for (int32_t i = 0; i < FEATURE_COUNT; i++)
        largest = fmax(largest, fabs(finite_weight(heuristic, i)));
    for (int32_t i = 0; largest > 0 && i < FEATURE_COUNT; i++)
        add_weight(scorer, i,
                   (int32_t)lround(finite_weight(heuristic, i) / largest * LARGEST_WEIGHT));
}
