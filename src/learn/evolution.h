/* An evolution strategy over a heuristic's weights and habits: a normal distribution that moves,
 * round by round, towards its better samples. */
#pragma once

#include "learn/space.h"

#include <stddef.h>

enum { GENE_COUNT = FEATURE_COUNT + HABIT_COUNT };

struct evolution {
    struct heuristic centre;
    double spreads[GENE_COUNT]; /* 0 for a weight that is not learned. */
};

void evolution_init(struct evolution *evolution, const struct heuristic *start,
                    const struct feature_set *features);

/* Equal random seeds give a pair of samples on opposite sides of the centre. */
struct heuristic evolution_sample(const struct evolution *evolution, uint64_t random_seed,
                                  bool mirrored);

struct heuristic evolution_mean(const struct heuristic *heuristics, size_t count);

struct scored {
    struct heuristic heuristic;
    double score;
};

/* Learns from `count` samples, the best first. */
void evolution_update(struct evolution *evolution, const struct scored *ranked, size_t count);
