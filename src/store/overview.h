/* A campaign in figures. */
#pragma once

#include "program/graph.h"
#include "store/json.h"
#include "store/store.h"

enum { OVERVIEW_FORMAT = 1 };

/* Settings that the overview shows. The last three are there only if they hold. */
#define SETTING_RANDOM_SEED "seed"
#define SETTING_BRANCHES "branches"
#define SETTING_SOURCES "symbolic input"  /* NAME:SIZE for each. */
#define SETTING_AGAINST "--against"       /* The old build as it was named, or empty... */
#define SETTING_OLD_IS_OURS "old is ours" /* ...and "yes" if it could be traced. */
#define SETTING_EXHAUSTED "exhausted"
#define SETTING_VARIES "varies"
#define SETTING_NEEDS_FORKS "needs forks"
#define SETTING_MUTATOR_FAILED "mutator failed"

/* The JSON that every kind of campaign reports, as docs/formats.md lists it. */
json_t *overview_json(struct store *store);
/* Its field `sizes`. */
json_t *overview_sizes(struct store *store);
/* True if it has a finding that is not old, a difference, or a crash that there was no time to
 * confirm. `kinds` has a bit for each enum outcome that counts. */
bool overview_has_failed(const json_t *overview, uint32_t kinds);
/* Traced and fast ones together, of an overview or of one of its stages. */
uint64_t overview_all_executions(const json_t *figures);
/* Whether one of `branches` is `reached`, and the folder of a `test` or a finding that takes it. */
json_t *overview_reach(struct store *store, const index_array *branches);
