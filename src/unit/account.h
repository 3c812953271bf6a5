/* What `unit` adds to an output folder, and to the JSON of its campaign. */
#pragma once

#include "unit/lessons.h"
#include "unit/verifier.h"

#define ACCOUNT_RULES "rules.txt"
#define ACCOUNT_HARNESS "harness"
#define ACCOUNT_SEEDS ACCOUNT_HARNESS "/seeds"

/* Keeps the seeds, and a file for each failure that has taught a rule. */
bool account_keep_lessons(const struct library *library, const struct lessons *lessons,
                          const char *out, struct error *err);

/* Gives each finding its file of C, and excuses those that are the caller's fault. It follows
 * account_write_tests. */
bool account_judge_findings(struct rig *rig, struct verifier *verifier, const char *out,
                            json_t *report, struct error *err);

/* Writes the tests, and adds the field `unit` to the campaign's JSON. */
bool account_write_tests(struct rig *rig, struct verifier *verifier, const char *out,
                         json_t *report, struct error *err);
