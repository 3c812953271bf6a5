/* KLEE's functions, as include/klee/klee.h declares them. */
#include "runtime/crash_context.h"
#include "runtime/harness/harness.h"

#include <stdio.h>
#include <stdlib.h>

HARNESS(void, klee_make_symbolic, (void *address, size_t size, const char *name))
{
    HARNESS_ENTER(klee_make_symbolic);
    sources_mark(address, size, (struct draw){.name = name});
}

HARNESS(void, klee_assume, (uintptr_t condition))
{
    const struct call call = HARNESS_ENTER(klee_assume);
    sources_assume(call.site, harness_condition(&call, condition));
}

HARNESS(int, klee_int, (const char *name))
{
    const struct call call = HARNESS_ENTER(klee_int);
    return (int)model_return(&call, harness_variable(sizeof(int), (struct draw){.name = name}));
}

HARNESS(int, klee_range, (int begin, int end, const char *name))
{
    const struct call call = HARNESS_ENTER(klee_range);
    const struct term low = ARGUMENT(call, 0, begin), high = ARGUMENT(call, 1, end);
    const struct term value = harness_variable(
        sizeof(int), (struct draw){begin, (uint64_t)((int64_t)end - begin), .name = name});
    sources_assume(call.site, term_binary(OP_SLE, low, value));
    sources_assume(path_site(call.site, 1), term_binary(OP_SLT, value, high));
    return (int)model_return(&call, value);
}

HARNESS(uintptr_t, klee_choose, (uintptr_t count))
{
    const struct call call = HARNESS_ENTER(klee_choose);
    const struct term value =
        harness_variable(sizeof count, (struct draw){.count = count, .name = "klee_choose"});
    sources_assume(call.site, term_binary(OP_ULT, value, ARGUMENT(call, 0, count)));
    return model_return(&call, value);
}

HARNESS(void, klee_silent_exit, (int status))
{
    (void)status;
    sources_reject(__pathsmith_call.place, (uint32_t)__pathsmith_call.line);
}

HARNESS(unsigned, klee_is_replay, (void))
{
    HARNESS_ENTER(klee_is_replay);
    return !runtime.channel;
}

HARNESS(void, klee_abort, (void))
{
    abort();
}

/* The header has a macro. This is for a harness that declares KLEE's functions itself. */
HARNESS(void, klee_assert, (int condition))
{
    const struct call call = HARNESS_ENTER(klee_assert);
    if (!path_decide(call.site, harness_condition(&call, (uint32_t)condition)))
        abort();
}

HARNESS(void, klee_report_error,
        (const char *file, int line, const char *message, const char *kind))
{
    fprintf(stderr, "%s:%d: %s (%s)\n", file, line, message, kind);
    crash_context_explain(message);
    abort();
}
