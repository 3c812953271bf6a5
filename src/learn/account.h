/* How a heuristic was learned, as its file and the report of `learn` have it. */
#pragma once

#include "learn/gain.h"
#include "learn/learner.h"
#include "store/json.h"

json_t *account_json(const char *program, const struct learner_settings *settings,
                     const struct learning *learning, const struct gain *gain);
