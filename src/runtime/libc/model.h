/* What the models of libc share. protocol/models.h lists them.
 *
 * A model calls the real function, so results, memory and errno are libc's own. Then it says what
 * happened in terms: it gives shadows to what was written and returned, and takes hidden branches
 * where the function's behaviour turned on the input. */
#pragma once

#include "protocol/models.h"
#include "runtime/completeness.h"
#include "runtime/memory/checks.h"
#include "runtime/notices.h"
#include "runtime/path.h"
#include "runtime/shadow.h"
#include "runtime/table.h"

/* Opens the definition of a model. It is weak, since the program may define the function itself. */
#define MODEL(result, name, parameters)                                     \
    EXPORT __attribute__((weak)) result __pathsmith_libc_##name parameters; \
    result __pathsmith_libc_##name parameters

/* `UNPACK (a, b)` is `a, b`, for macros that define several models. */
#define UNPACK(...) __VA_ARGS__

/* One call of a model. */
struct call {
    uint64_t model;
    const void *frame; /* The model's. */
    uint32_t site;
    bool has_shadows; /* The caller is instrumented, and a run is being traced. */
};

/* The first thing that every model does. */
#define ENTER(name)                                                                         \
    model_watch(model_enter((uintptr_t)__pathsmith_libc_##name, __builtin_frame_address(0), \
                            CALLER_SITE()),                                                 \
                "an argument of " #name " that depends on the input", PARAMETERS_OF_##name)

enum {
#define COUNT(name, parameters, ...) PARAMETERS_OF_##name = (parameters),
    LIBC_MODELS(COUNT, COUNT)
#undef COUNT
};

static inline struct call model_enter(uint64_t model, const void *frame, uint32_t site)
{
    const struct call call = {model, frame, site,
                              __pathsmith_call.callee == model && runtime.tracing};
    __pathsmith_call.callee = 0;
    __pathsmith_call.returner = 0;
    if (call.has_shadows) {
        runtime.channel->tally.calls++;
        __pathsmith_call.last_call = site;
    }
    return call;
}

/* A symbolic argument that the model then does not take is not followed. */
static inline struct call model_watch(struct call call, const char *name, uint32_t parameters)
{
    if (notices_all_followed())
        completeness_enter_model(name, call.has_shadows ? parameters : 0);
    return call;
}

/* Take arguments before anything that may call back into the program. */
static inline struct term model_argument(const struct call *call, uint32_t index, uint32_t width,
                                         uint64_t value)
{
    const expr_id expr =
        call->has_shadows && index < MAX_ARGUMENTS ? (expr_id)__pathsmith_call.arguments[index] : 0;
    if (expr)
        completeness_take_argument(index);
    return term_checked(expr, width, value);
}

#define ARGUMENT(call, index, value) \
    model_argument(&(call), index, 8 * sizeof(value), (uint64_t)(value))

/* These go on with an argument as a constant: a size or the like, and a pointer. */
#define CONCRETISE(call, index, value) \
    model_concretise(&(call), index, ARGUMENT(call, index, value))
#define CONCRETISE_ADDRESS(call, index, pointer) model_concretise_address(&(call), index, pointer)

static inline void model_concretise(const struct call *call, uint32_t index, struct term argument)
{
    if (argument.expr)
        path_concretise(path_site(call->site, index), argument);
}

static inline void model_concretise_address(const struct call *call, uint32_t index,
                                            const void *pointer)
{
    const struct term address = model_argument(call, index, 64, (uintptr_t)pointer);
    if (address.expr)
        table_concretise_address(path_site(call->site, index), address);
}

/* These say what libc has written for the program, which must have had room for it. */

static inline void model_store(uint64_t address, struct term term)
{
    checks_call((const void *)address, (term.width + 7) / 8, WRITING);
    shadow_store(address, term);
}

static inline void model_clear(uint64_t address, uint64_t size)
{
    checks_call((const void *)address, size, WRITING);
    shadow_clear(address, size);
}

static inline void model_copy(uint64_t to, uint64_t from, uint64_t size)
{
    checks_call((const void *)from, size, READING);
    checks_call((const void *)to, size, WRITING);
    shadow_copy(to, from, size);
}

/* For memory that libc reads, and that the model does not describe. */
static inline void model_expect_concrete(const void *address, size_t size)
{
    if (notices_all_followed() && address && shadow_concrete_span((uintptr_t)address, size) < size)
        notices_unfollowed("input that libc reads from a struct or a variable", 0);
}

#define EXPECT_CONCRETE(pointer) model_expect_concrete(pointer, sizeof *(pointer))

/* Whether `low <= term <= high`, unsigned. */
static inline struct term model_within(struct term term, uint64_t low, uint64_t high)
{
    return term_with(OP_ULE, term_with(OP_SUB, term, low), high - low);
}

/* `value`, which is what libc gave, with the shadow of `described` if the two agree. */
static inline struct term model_agreed(struct term described, uint64_t value)
{
    const struct term term = term_checked(described.expr, described.width, value);
    if (described.expr && described.value != term.value)
        notices_unfollowed("a result of libc that its model did not expect", 0);
    return term;
}

/* Gives the result its shadow. The last thing that a model does, if its result can be symbolic. */
static inline uint64_t model_return(const struct call *call, struct term result)
{
    __pathsmith_call.results[0] = result.expr;
    __pathsmith_call.returner = call->model;
    return result.value;
}
