/* Says what went wrong in an examined run, whatever the place. */
#pragma once

#include "base/label.h"
#include "protocol/crash_context.h"
#include "triage/diagnosis.h"

#define FAULT_INVALID_ACCESS "invalid memory access"
#define FAULT_STACK_OVERFLOW "stack overflow"

bool fault_is_stack_overflow(const struct crash_context *crash);
/* True of the crashes that a write to the wrong place brings about, sooner or later. */
bool fault_may_follow_corruption(const struct diagnosis *diagnosis);

/* Fills the heading, the detail and the fault. The diagnosis must have its signal and report. */
void fault_describe(struct diagnosis *diagnosis, const struct trace *trace,
                    const struct crash_context *crash);
/* Fills only the heading, from the outcome and the signal. */
void fault_set_heading(struct diagnosis *diagnosis);

/* "SIGSEGV" and the like. The caller frees it. */
char *fault_signal_name(int32_t signal);
/* "exit 0", "crash by SIGSEGV", "hang"... `status` is the exit status, or the signal. */
struct label fault_ending(enum outcome outcome, int32_t status);
/* Sets the fault from the heading, as a sanitizer's report gives it. */
void fault_set_as_sanitizer(struct diagnosis *diagnosis, bool is_write);
