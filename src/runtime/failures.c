#include "runtime/failures.h"

#include "runtime/kernel.h"
#include "runtime/memory/objects.h"
#include "runtime/notices.h"

#include <fcntl.h>

/* A wrapper such as xmalloc has its callers among the near frames. */
enum { NEAR_FRAMES = 3, FAR_FRAMES = 8, MOST_WALKED = 64 };

EXPORT __attribute__((weak)) void pathsmith_spare_calls(int change); /* The injector's. */
/* For a harness that wants to know. It hears of each call that fails. */
EXPORT __attribute__((weak)) void __pathsmith_call_fails(int kind, unsigned ordinal, int manner);
EXPORT extern struct failure_counts __pathsmith_fallible_counts;

struct failure_counts __pathsmith_fallible_counts;
bool failures_are_on;

static struct failure_plan plan;
static uint32_t listed_kinds;
static bool has_struck;
static uint64_t steps_at_latest;

void failures_spare(int32_t change)
{
    if (pathsmith_spare_calls)
        pathsmith_spare_calls(change);
}

static void read_plan(void)
{
    const char *path = runtime_getenv(FAILURES_VARIABLE);
    const int64_t fd = path ? KERNEL(open, path, O_RDONLY | O_CLOEXEC) : -1;
    uint8_t text[FAILURES_SIZE] = {0};
    if (fd < 0)
        return;
    KERNEL(read, fd, text, sizeof text);
    KERNEL(close, fd);
    failures_are_on = failure_plan_read(&plan, text, sizeof text);
    failures_spare(1);
}

void failures_begin_run(void)
{
    if (!runtime.channel)
        read_plan();
    EACH_SOURCE(source) {
        if (source->kind != SOURCE_FAILURES)
            continue;
        if (!runtime.order.batch_size)
            failure_plan_read(&plan, runtime.channel->input + source->offset, source->capacity);
        listed_kinds = runtime.setup.is_fast ? 0 : source->failing_kinds;
        failures_are_on = true;
    }
}

void failures_begin_again(const uint8_t *text, size_t size)
{
    static struct failure_counts first;
    static bool has_begun;
    if (!has_begun)
        first = __pathsmith_fallible_counts;
    has_begun = true;
    __pathsmith_fallible_counts = first;
    has_struck = false;
    failure_plan_read(&plan, text, size);
}

static uint64_t steps_so_far(void)
{
    return runtime.setup.is_fast
               ? counters_sum(runtime.channel->counters, runtime.branch_count)
               : runtime.channel->tally.steps + runtime.channel->tally.skipped_steps;
}

/* A caller that recurs counts once, or each depth of nesting would be a context. */
static void list_call(struct fallible_call call, const void *frame)
{
    uint64_t callers[MOST_WALKED], seen[FAR_FRAMES];
    objects_walk_frames(callers, MOST_WALKED, frame);
    for (uint32_t i = 0, count = 0; i < MOST_WALKED && callers[i] && count < FAR_FRAMES; i++) {
        uint32_t at = 0;
        for (seen[count] = callers[i]; seen[at] != callers[i];)
            at++;
        if (at < count)
            continue;
        call.far = (call.far + (uint32_t)runtime_steady_part(callers[i])) * 0x9e3779b1 + 1;
        call.near = ++count <= NEAR_FRAMES ? call.far : call.near;
    }
    const uint32_t index = runtime_reserve(&runtime.channel->tally.fallible_count, 1);
    if (index < MAX_FALLIBLE_CALLS)
        runtime.channel->fallible_calls[index] = call;
    notices_unfollowed("a call that --fail may make fail", 0);
}

static void note_failure(enum fallible function, enum failure_manner manner, const void *frame)
{
    struct crash_context *crash = &runtime.channel->crash;
    runtime.channel->tally.has_failed_call = has_struck = true;
    steps_at_latest = steps_so_far();
    const uint32_t index = runtime.order.is_examined ? runtime_reserve(&crash->failed_call_count, 1)
                                                     : MOST_FAILED_CALLS;
    if (index >= MOST_FAILED_CALLS)
        return;
    crash->failed_calls[index].function = function;
    crash->failed_calls[index].manner = manner;
    objects_walk_frames(crash->failed_calls[index].callers, FAILED_CALL_DEPTH, frame);
}

enum failure_manner failures_decide(enum fallible function, const void *frame)
{
    const enum failure_kind kind = fallible_info(function)->kind;
    const uint32_t ordinal = runtime_reserve(&__pathsmith_fallible_counts.of[kind], 1) + 1;
    const enum failure_manner manner = failure_plan_manner(&plan, kind, ordinal);
    if (listed_kinds >> kind & 1 && !runtime.is_child)
        list_call((struct fallible_call){0, 0, ordinal, (uint8_t)function, manner != MANNER_NONE},
                  frame);
    if (manner && runtime.channel)
        note_failure(function, manner, frame);
    if (manner && __pathsmith_call_fails)
        __pathsmith_call_fails((int)kind, ordinal, (int)manner);
    return manner;
}

bool failures_have_struck(void)
{
    return has_struck;
}

bool failures_explain_ending(uint64_t reach)
{
    return runtime.channel ? has_struck && steps_so_far() - steps_at_latest <= reach
                           : runtime_getenv(FAILURES_VARIABLE) != NULL;
}

/* The allocators have models, which ask for themselves. Any other call is sent here instead. */

static _Thread_local struct {
    enum fallible function;
    enum failure_manner manner;
    fallible_function *real;
} doomed;

static intptr_t fail(intptr_t a, intptr_t b, intptr_t c, intptr_t d, intptr_t e, intptr_t f)
{
    intptr_t arguments[] = {a, b, c, d, e, f};
    if (doomed.manner != MANNER_SHORT && fallible_info(doomed.function)->kind != FAILURE_close)
        __pathsmith_call.callee = __pathsmith_call.returner = 0;
    return fallible_fail(doomed.function, doomed.manner, doomed.real, arguments);
}

uint64_t __pathsmith_choose_callee(uint32_t function, uint64_t callee, uint64_t handle,
                                   uint64_t size)
{
    if (!failures_are_on)
        return callee;
    const struct fallible_info *info = fallible_info(function);
    intptr_t arguments[FALLIBLE_ARGUMENTS];
    for (uint32_t i = 0; i < FALLIBLE_ARGUMENTS; i++)
        arguments[i] = (intptr_t)(info->sizes >> i & 1 ? size : handle);
    const bool is_empty = fallible_text_argument(function) >= 0 && size > 1 && !*(const char *)size;
    doomed.manner = !is_empty && fallible_counts(function, arguments)
                        ? failures_decide(function, __builtin_frame_address(0))
                        : MANNER_NONE;
    doomed.function = function;
    doomed.real = (fallible_function *)callee;
    return doomed.manner ? (uintptr_t)fail : callee;
}
