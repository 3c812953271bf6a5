/* Learning on a real program: the objective is the coverage of a trial. */
#pragma once

#include "campaign/campaign.h"
#include "learn/learner.h"
#include "store/json.h"

/* Keeps the best heuristic so far in the store. `account` gets how it was learned,
 * and is the caller's to release even after a failure. */
bool training_run(struct campaign *campaign, const struct learner_settings *settings,
                  json_t **account, struct error *err);
