/* The names of the features and the habits, and random variants of a heuristic. */
#include "search/heuristic.h"

#include "search/feature_table.h"

#include <math.h>

#define STATIC_INFO(name, help) {#name, help},
#define DYNAMIC_INFO(name, scope, help) {#name, help},

const struct feature_info feature_infos[FEATURE_COUNT] = {STATIC_FEATURES(STATIC_INFO)
                                                              DYNAMIC_FEATURES(DYNAMIC_INFO)};

#define HABIT_INFO(name, help) {#name, help},
const struct feature_info habit_infos[HABIT_COUNT] = {HABITS(HABIT_INFO)};

struct heuristic heuristic_vary(const struct heuristic *heuristic, double spread,
                                struct random *random)
{
    struct heuristic variant = *heuristic;
    for (size_t i = 0; i < FEATURE_COUNT; i++)
        variant.weights[i] += spread * random_bell(random);
    for (size_t i = 0; i < HABIT_COUNT; i++)
        variant.habits[i] = fmin(fmax(variant.habits[i] + spread * random_bell(random), 0), 1);
    return variant;
}
