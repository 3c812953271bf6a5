#include "triage/recheck.h"

#include "exec/target.h"
#include "triage/violation.h"

const char *recheck_memory(const struct command *command, const struct input *input)
{
    struct error ignored;
    struct target *target = target_open(command, NULL, &ignored);
    struct examination examination = {command->limits, .stays_symbolic = true};
    struct trace trace = {0};
    if (target && target_examine(target, input, &examination, &trace, &ignored))
        for (uint32_t i = 0; i < trace.suspicion_count; i++)
            if (!suspicion_is_leak(trace.suspicions[i]))
                examination.suspected = trace.suspicions[i];
    const struct crash_context *crash =
        examination.suspected ? target_examine(target, input, &examination, &trace, &ignored)
                              : NULL;
    const char *heading =
        crash && crash->kind == CRASH_VIOLATION ? violation_heading(&crash->violation) : NULL;
    trace_free(&trace);
    target_close(target);
    return heading;
}

int32_t recheck_child(const struct command *command, const struct input *input)
{
    struct error ignored;
    struct target *target = target_open(command, NULL, &ignored);
    struct trace trace = {0};
    const struct crash_context *crash =
        target ? target_examine(target, input, &(struct examination){.limits = command->limits},
                                &trace, &ignored)
               : NULL;
    const int32_t signal =
        crash && crash->is_in_child && trace.outcome == OUTCOME_CRASH ? trace.status : 0;
    trace_free(&trace);
    target_close(target);
    return signal;
}
