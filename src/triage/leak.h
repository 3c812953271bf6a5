/* Has LeakSanitizer confirm a leak that a run suspects. */
#pragma once

#include "exec/command.h"
#include "triage/diagnosis.h"

/* Attaches its report to the diagnosis, which ceases to be a finding if it has none of that leak.
 * False if the program can no longer be run. */
bool leak_confirm(const struct command *command, const struct input *input,
                  struct diagnosis *diagnosis, struct error *err);
