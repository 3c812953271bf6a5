/* A cause is a fault and a source line: that of the innermost frame in the program's own code. How
 * the program got there is no part of it, or one bug in a helper would be a finding for each of its
 * callers. Nor is the file's folder, since a tree may move. */
#include "triage/diagnose.h"

#include "protocol/failures.h"
#include "triage/fault.h"
#include "triage/sanitizer.h"
#include "triage/unwind.h"

#include "triage/violation.h"
#include <inttypes.h>
#include <stdio.h>

static int compare_places(const struct frame *a, const struct frame *b)
{
    const int order = strcmp(a->file, b->file);
    return order ? order : (a->line > b->line) - (a->line < b->line);
}

static const struct frame *innermost_own(const frame_array *frames)
{
    ARRAY_EACH(frame, *frames)
        if (frame->is_own)
            return frame;
    return NULL;
}

/* Which call of a recursion is the last straw is chance. The first in the source, of the calls that
 * recur, is not. */
static const struct frame *first_recurring(const frame_array *frames)
{
    enum { RECURRENCES = 3 };
    const struct frame *first = NULL;
    ARRAY_EACH(frame, *frames) {
        uint32_t count = 0;
        ARRAY_EACH(other, *frames)
            count += compare_places(frame, other) == 0;
        if (frame->is_own && count >= RECURRENCES && (!first || compare_places(frame, first) < 0))
            first = frame;
    }
    return first;
}

static struct frame place_of_branch(const struct program *program, uint32_t branch)
{
    struct frame frame = {0};
    if (branch < program->branch_count) {
        const struct decision *decision = program_decision(program, branch);
        snprintf(frame.file, sizeof frame.file, "%s", decision->file);
        snprintf(frame.function, sizeof frame.function, "%s",
                 program->functions.items[decision->function].name);
        frame.line = decision->line;
    }
    return frame;
}

/* With no stack to go by, the last branch is the nearest that is known. */
static struct frame find_culprit(const frame_array *frames, const struct trace *trace,
                                 const struct crash_context *crash, const struct program *program)
{
    const struct frame *found = trace->outcome == OUTCOME_LEAK   ? violation_caller(frames)
                                : fault_is_stack_overflow(crash) ? first_recurring(frames)
                                                                 : NULL;
    if (found || (found = innermost_own(frames)))
        return *found;
    return place_of_branch(program, trace->last_branch);
}

/* The line of a branch is that of its opposite too, and all the cases of a switch share one. */
static void add_branch_to_fault(struct diagnosis *diagnosis, const struct program *program,
                                uint32_t branch)
{
    const size_t length = strlen(diagnosis->fault);
    const uint64_t label =
        branch < program->branch_count ? program_decision(program, branch)->label : 0;
    snprintf(diagnosis->fault + length, sizeof diagnosis->fault - length,
             " (signal %d, after side %u of case %" PRIu64 ")", diagnosis->signal, branch % 2,
             label);
}

/* The line at which the clock stops a computation is chance. */
static void name_cause(struct diagnosis *diagnosis, const struct trace *trace,
                       const struct crash_context *crash, const struct program *program)
{
    const struct frame *culprit = &diagnosis->culprit;
    diagnosis->is_line_chance = crash->kind == CRASH_BUSY && trace->limit == LIMIT_TIME;
    if (!diagnosis->is_line_chance && !culprit->is_own)
        add_branch_to_fault(diagnosis, program, trace->last_branch);
    snprintf(diagnosis->cause, sizeof diagnosis->cause, "%s: %s at %s:%u in %s",
             outcome_name(diagnosis->outcome), diagnosis->fault, basename(culprit->file),
             diagnosis->is_line_chance ? 0 : culprit->line, culprit->function);
}

/* Leaves out what calls main, and the workings of a sanitizer, which have names of C++. */
static void keep_frames(struct diagnosis *diagnosis, const frame_array *frames)
{
    size_t first = 0, end = frames->count;
    for (size_t i = 0; *diagnosis->report && i < end && !frames->items[i].is_own; i++)
        if (strstr(frames->items[i].function, "::"))
            first = i + 1;
    ARRAY_EACH(frame, *frames)
        if (strcmp(frame->function, "main") == 0)
            end = (size_t)(frame - frames->items) + 1;
    for (size_t i = first; i < MIN(end, first + MAX_FRAMES); i++)
        diagnosis->frames[diagnosis->frame_count++] = frames->items[i];
}

/* A run may meet the clock after it has gone over another limit, and then stands anywhere. */
static bool bears_on(const struct crash_context *crash, const struct trace *trace)
{
    const bool is_of_clock =
        crash->kind == CRASH_BUSY || crash->kind == CRASH_STUCK || crash->kind == CRASH_WAITING;
    return is_of_clock ? trace->limit == LIMIT_TIME : crash->kind != CRASH_NONE;
}

static bool is_throwing(const frame_array *frames)
{
    ARRAY_EACH(frame, *frames)
        if (strcmp(frame->function, "__cxa_throw") == 0 ||
            strcmp(frame->function, "std::terminate()") == 0)
            return true;
    return false;
}

static void place_failed_call(struct failed_call_place *place, const struct failed_call *call,
                              struct symbols *symbols)
{
    const enum fallible function = call->function % FALLIBLE_COUNT;
    const char *name = fallible_info(function)->name;
    frame_array frames = {0};
    size_t count = 0;
    snprintf(place->function, sizeof place->function, "%s", strstr(name, "_Zn") ? "new" : name);
    snprintf(place->error, sizeof place->error, "%s",
             failure_manner_name(call->manner % MANNER_COUNT));
    for (size_t i = 0; symbols->dwfl && i < FAILED_CALL_DEPTH; i++)
        symbols_describe(symbols, call->callers[i] - 1, &frames);
    ARRAY_EACH(frame, frames)
        if (frame->is_own && count < FAILED_CALL_DEPTH)
            snprintf(place->locations[count++], sizeof *place->locations, "%.140s:%u", frame->file,
                     frame->line);
    ARRAY_FREE(frames);
}

void diagnose(struct diagnosis *diagnosis, const struct trace *trace,
              const struct crash_context *crash, const struct program *program,
              struct symbols *symbols)
{
    *diagnosis = (struct diagnosis){.outcome = trace->outcome, .has_slept = crash->has_slept};
    if (!outcome_is_finding(trace->outcome))
        return;
    frame_array frames = {0};
    if (bears_on(crash, trace) && symbols_load(symbols, crash)) {
        unwind_stack(symbols, crash, &frames);
        if (trace->outcome == OUTCOME_CRASH)
            sanitizer_attach(diagnosis, symbols, crash);
    }
    diagnosis->signal = trace->outcome == OUTCOME_CRASH ? trace->status : 0;
    diagnosis->is_in_child = diagnosis->signal && bears_on(crash, trace) && crash->is_in_child;
    if (crash->kind == CRASH_VIOLATION && !trace->limit)
        violation_describe(diagnosis, &crash->violation, symbols, &frames);
    else
        fault_describe(diagnosis, trace, crash);
    if (strcmp(diagnosis->detail, "abort") == 0 && is_throwing(&frames))
        snprintf(diagnosis->detail, sizeof diagnosis->detail, "abort: an exception is not caught");
    diagnosis->culprit = find_culprit(&frames, trace, crash, program);
    diagnosis->failed_call_count = crash->failed_call_count;
    for (uint32_t i = 0; i < MIN(diagnosis->failed_call_count, MOST_FAILED_CALLS); i++)
        place_failed_call(&diagnosis->failed_calls[i], &crash->failed_calls[i], symbols);
    name_cause(diagnosis, trace, crash, program);
    keep_frames(diagnosis, &frames);
    ARRAY_FREE(frames);
}

void diagnose_unexamined(struct diagnosis *diagnosis, enum outcome outcome, int32_t status,
                         uint32_t last_branch, const struct program *program)
{
    *diagnosis = (struct diagnosis){.outcome = outcome,
                                    .signal = outcome == OUTCOME_CRASH ? status : 0,
                                    .culprit = place_of_branch(program, last_branch)};
    fault_set_heading(diagnosis);
}
