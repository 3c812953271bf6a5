/* Says what went wrong in an examined run, and decides when two runs went wrong in the same way. */
#pragma once

#include "triage/symbols.h"

void diagnose(struct diagnosis *diagnosis, const struct trace *trace,
              const struct crash_context *crash, const struct program *program,
              struct symbols *symbols);
/* The little that is known without a crash context: the heading, and the last branch as the
 * culprit. */
void diagnose_unexamined(struct diagnosis *diagnosis, enum outcome outcome, int32_t status,
                         uint32_t last_branch, const struct program *program);
