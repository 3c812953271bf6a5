/* Searches for the heuristic that scores best, by the algorithm that the settings name. */
#pragma once

#include "learn/learner.h"

/* The caller frees learning->rounds, even after a failure. */
bool algorithm_run(const struct learner_settings *settings, const struct objective *objective,
                   struct learning *learning, struct error *err);
