/* replay --check: which kept inputs behave differently on a new build. */
#pragma once

#include "report/model.h"

/* Checks the kept inputs at or below `part`, a path in the output folder, or "" for all. `runs`
 * gets an object for each, with its `test` and its `difference`: a text, or null. */
bool check_run(struct report_model *report, const char *part, json_t *runs, struct error *err);
