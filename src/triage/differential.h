/* Triage for a campaign that may have an old build. It then also tells the age of each finding, and
 * examines differences. */
#pragma once

#include "program/changed_code.h"
#include "reference/reference.h"
#include "triage/triage.h"

struct differential;

/* These are as in triage.h. SUSPECTED_DIFFERENCE asks whether the builds differ. */
struct differential *differential_open(const struct command *command, const struct program *program,
                                       const struct reference *reference,
                                       const struct changed_code *code, struct error *err);
void differential_close(struct differential *self);
bool differential_examine(struct differential *self, const struct input *input, suspicion suspected,
                          struct diagnosis *diagnosis, struct error *err);
bool differential_minimise(struct differential *self, struct input *input,
                           struct diagnosis *diagnosis, struct effort effort, struct error *err);
