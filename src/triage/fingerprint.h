/* A name for a finding that other builds of its program give it too: after lines have been added,
 * in another folder, or at another level of optimisation. */
#pragma once

#include "program/source_map.h"
#include "triage/diagnosis.h"

/* Sets the fingerprint of a diagnosis that has all else. It reads the culprit's source file. */
void fingerprint_take(struct diagnosis *diagnosis, const struct program *program,
                      const struct source_map *sources);
