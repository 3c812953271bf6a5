/* The score of a set of features: the sum of their weights. */
#pragma once

#include "rank/feature_table.h"
#include "rank/heuristic.h"

enum { SCORE_TABLES = (FEATURE_COUNT + 7) / 8 };

/* Weights become integers, so that equal sums are equal in whatever order they are added. */
struct scorer {
    int32_t tables[SCORE_TABLES][256]; /* The score of each value of each byte of a set. */
    feature_set weighted;              /* The features that have a weight. */
};

/* A weight that is not finite counts as 0. */
void score_init(struct scorer *scorer, const struct heuristic *heuristic);

static inline int32_t score_of(const struct scorer *scorer, feature_set set)
{
    int32_t score = 0;
#pragma GCC unroll 8
    for (int32_t i = 0; i < SCORE_TABLES; i++)
        score += scorer->tables[i][set >> (8 * i) & 0xff];
    return score;
}
