/* Says what went wrong in an examined run, whatever the place. */
#pragma once

#include "protocol/scene.h"
#include "triage/diagnosis.h"

bool fault_is_stack_overflow(const struct scene *scene);

/* Fills the heading, the detail and the fault. The diagnosis must have its signal and report. */
void fault_describe(struct diagnosis *diagnosis, const struct trace *trace,
                    const struct scene *scene);
/* Fills only the heading, from the outcome and the signal. */
void fault_set_heading(struct diagnosis *diagnosis);

/* "SIGSEGV" and the like. The caller frees it. */
char *fault_signal_name(int32_t signal);
