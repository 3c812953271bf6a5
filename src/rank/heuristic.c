/* The names of the features and the habits. */
#include "rank/heuristic.h"

#include "rank/feature_table.h"

_Static_assert((int)FEATURE_END == (int)FEATURE_COUNT, "FEATURE_COUNT must match the tables");

#define STATIC_INFO(name, help) {#name, help},
#define DYNAMIC_INFO(name, scope, help) {#name, help},

const struct feature_info feature_infos[FEATURE_COUNT] = {STATIC_FEATURES(STATIC_INFO)
                                                              DYNAMIC_FEATURES(DYNAMIC_INFO)};

#define HABIT_INFO(name, help) {#name, help},
const struct feature_info habit_infos[HABIT_COUNT] = {HABITS(HABIT_INFO)};
