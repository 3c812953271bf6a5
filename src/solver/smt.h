/* The last tier: hands a slice to Z3. */
#pragma once

#include "solver/slice.h"

struct smt;

struct smt *smt_create(void);
void smt_destroy(struct smt *smt);
/* Forgets the queries so far, which would otherwise bear on the answers to later ones. */
void smt_reset(struct smt *smt);

/* Spends about `limit` at most, in the units of budget.h, and takes that from `*balance`. On
 * VERDICT_SAT the candidate is Z3's model. */
enum verdict smt_solve(struct smt *smt, struct slice *slice, int64_t limit, int64_t *balance);
