/* The hooks for calls, and for other ways out of sight. */
#include "runtime/kernel.h"
#include "runtime/notices.h"
#include "runtime/path.h"
#include "runtime/shadow.h"
#include "runtime/variadic.h"

_Thread_local struct call_record __pathsmith_call;

/* The term for a shadow whose value is not at hand. */
static struct term term_of_argument(uint32_t index)
{
    const uint64_t expr = __pathsmith_call.arguments[index];
    const bool exists = expr && expr < MIN(runtime.channel->tally.node_count, MAX_NODES);
    return exists && term_node((expr_id)expr)->width <= 64 ? term_of((expr_id)expr)
                                                           : term_constant(64, 0);
}

void __pathsmith_variadic(uint64_t list, uint32_t named)
{
    const uint32_t *passing = __pathsmith_call.passing;
    __pathsmith_call.passing = NULL;
    if (!list || !passing || !runtime.tracing)
        return;
    struct places places = *(const struct places *)list;
    for (uint32_t i = named; i < passing[0]; i++) {
        const enum passing kind = passing[1 + i] & ((1 << PASSING_BITS) - 1);
        const uint64_t size = kind == PASSED_MEMORY        ? passing[1 + i] >> PASSING_BITS
                              : kind == PASSED_LONG_DOUBLE ? 2 * WORD
                                                           : WORD;
        const uint64_t place = variadic_next_place(&places, kind, size);
        shadow_clear(place, size);
        if (kind == PASSED_MEMORY)
            shadow_copy(place, __pathsmith_call.arguments[i], size);
        else
            shadow_store(place, term_of_argument(i));
    }
}

void __pathsmith_answer(expr_id expr, uint64_t order)
{
    const struct term answer = term_checked(expr, 32, order);
    if (!path_decide(GATE_SITE(), term_with(OP_EQ, answer, 0)))
        path_decide(path_site(GATE_SITE(), 1), term_with(OP_SLT, answer, 0));
}

void __pathsmith_lose(expr_id expr, const char *place, uint32_t line)
{
    if (expr && runtime.tracing)
        notices_lose(place, line);
}

void __pathsmith_lose_memory(uint64_t address, uint64_t size, const char *place, uint32_t line)
{
    if (runtime.tracing && shadow_concrete_span(address, size) < size)
        notices_lose(place, line);
}

/* A string or a vector of C++ starts with a pointer to what it holds. */
static bool leads_to_input(uint64_t pointer, bool is_cxx)
{
    return !shadow_concrete_span(pointer, 1) ||
           (is_cxx && pointer % sizeof pointer == 0 && kernel_can_read(pointer) &&
            !shadow_concrete_span(*(const uint64_t *)pointer, 1));
}

void __pathsmith_escaped(uint32_t unclaimed, const char *place, uint32_t line, uint32_t arguments,
                         uint64_t pointer, uint64_t other)
{
    (void)unclaimed;
    __pathsmith_call.callee = 0;
    if (!runtime.tracing)
        return;
    runtime.channel->tally.calls++;
    __pathsmith_call.last_call = line;
    if (!(arguments & CALLEE_IS_KNOWN))
        notices_unfollowed(place, line);
    const bool is_cxx = arguments & CALLEE_IS_CXX;
    bool is_lost = leads_to_input(pointer, is_cxx) || leads_to_input(other, is_cxx);
    for (arguments &= CALLEE_IS_KNOWN - 1; arguments; arguments &= arguments - 1) {
        const struct term argument = term_of_argument((uint32_t)__builtin_ctz(arguments));
        is_lost |= argument.expr != 0;
        path_prefer(argument);
    }
    if (is_lost) {
        notices_lose(place, line);
        __pathsmith_call.lost_result = __pathsmith_call.foreign_result;
    }
}
