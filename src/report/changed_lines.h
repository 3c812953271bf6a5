/* How much of a change the kept inputs cover, and why they miss the rest. */
#pragma once

#include "change/change.h"
#include "program/changed_code.h"
#include "report/model.h"

/* The JSON's `changed_lines`. The reasons take about `seconds` at most. `store` is the campaign's
 * own, which has the output folder as the user named it. */
json_t *changed_lines_json(struct report_model *report, const struct change *change,
                           const struct changed_code *code, struct store *store, double seconds);
