/* What the functions share that other tools' harnesses call. They work without an engine too, on
 * the variables of a test, so a plain build can replay it. */
#pragma once

#include "runtime/libc/model.h"
#include "runtime/sources.h"

/* Opens the definition of such a function. It is weak, since a program may bring its own. */
#define HARNESS(result, name, parameters)                \
    EXPORT __attribute__((weak)) result name parameters; \
    result name parameters

/* The first thing that each of them does. */
#define HARNESS_ENTER(name) \
    model_enter((uintptr_t)(name), __builtin_frame_address(0), CALLER_SITE())

/* Whether the first argument is true. Harnesses declare it as they please, or not at all. */
static inline struct term harness_condition(const struct call *call, uint64_t condition)
{
    struct term argument = model_argument(call, 0, 1, condition);
    if (!argument.expr)
        argument = model_argument(call, 0, 32, condition);
    if (!argument.expr)
        argument = model_argument(call, 0, 64, condition);
    return term_with(OP_NE, argument, 0);
}

/* A new marked variable of at most 8 bytes. Where the input does not have it yet, it is drawn. */
static inline struct term harness_variable(uint32_t size, struct draw draw)
{
    uint64_t value = 0;
    sources_mark(&value, size, draw);
    const struct term variable = shadow_load((uintptr_t)&value, 8 * size, value);
    shadow_clear((uintptr_t)&value, size);
    return variable;
}
