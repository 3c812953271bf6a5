/* Whether the build before a change has a finding too. */
#pragma once

#include "triage/duel.h"
#include "triage/triage.h"

/* Sets the diagnosis's age and doubt. `old` examines the reference if that is ours, and is NULL
 * otherwise. False if a build can no longer be run. */
bool age_establish(struct duel *duel, struct triage *old, const struct changed_code *code,
                   const struct input *input, struct diagnosis *diagnosis, struct error *err);
