/* Learning on a real program: the objective is the coverage of a trial. The default learner goes on
 * to train the model of `auto`, and to measure what both add to plain `run`. */
#pragma once

#include "campaign/campaign.h"
#include "learn/learner.h"
#include "store/json.h"

/* Keeps the best heuristic so far in the store. `plain` is the trial of a `run` without it, and
 * `model` the one to start from. `account` gets how the stored ones were learned, and is the
 * caller's to release even after a failure. */
bool training_run(struct campaign *campaign, const struct learner_settings *settings,
                  const struct trial *plain, const struct saved_model *model, json_t **account,
                  struct error *err);
