/* The functions of the SV-COMP and Test-Comp tasks, which declare them without a header. */
#include "runtime/harness/harness.h"

#include <stdlib.h>

/* These tasks loop until a value is 0, and allocate as much as one says. So a new one is small. */
enum { SMALL_NUMBERS = 4 };

#define IS_REAL(type) _Generic((type)0, float : true, double : true, default : false)

#define NONDET(name, type)                                                           \
    HARNESS(type, __VERIFIER_nondet_##name, (void))                                  \
    {                                                                                \
        const struct call call = HARNESS_ENTER(__VERIFIER_nondet_##name);            \
        const struct draw draw = {.count = SMALL_NUMBERS, .is_real = IS_REAL(type)}; \
        const union {                                                                \
            uint64_t bits;                                                           \
            __typeof__(type) value;                                                  \
        } drawn = {model_return(&call, harness_variable(sizeof(type), draw))};       \
        return drawn.value;                                                          \
    }

NONDET(char, char)
NONDET(schar, signed char)
NONDET(uchar, unsigned char)
NONDET(short, short)
NONDET(ushort, unsigned short)
NONDET(int, int)
NONDET(uint, unsigned int)
NONDET(unsigned, unsigned int)
NONDET(long, long)
NONDET(ulong, unsigned long)
NONDET(longlong, long long)
NONDET(ulonglong, unsigned long long)
NONDET(size_t, size_t)
NONDET(loff_t, int64_t)
NONDET(sector_t, uint64_t)
NONDET(u8, uint8_t)
NONDET(u16, uint16_t)
NONDET(u32, uint32_t)
NONDET(u64, uint64_t)
NONDET(pointer, void *)
NONDET(float, float)
NONDET(double, double)

HARNESS(bool, __VERIFIER_nondet_bool, (void))
{
    const struct call call = HARNESS_ENTER(__VERIFIER_nondet_bool);
    return model_return(&call, term_with(OP_NE, harness_variable(1, (struct draw){.count = 2}), 0));
}

HARNESS(uint128, __VERIFIER_nondet_uint128, (void))
{
    const struct call call = HARNESS_ENTER(__VERIFIER_nondet_uint128);
    const struct term low = harness_variable(8, (struct draw){.count = SMALL_NUMBERS});
    const struct term high = harness_variable(8, (struct draw){.count = 1, .name = UPPER_HALF});
    __pathsmith_call.results[1] = high.expr;
    __pathsmith_call.results[2] = term_binary(OP_CONCAT, high, low).expr;
    model_return(&call, low);
    return (uint128)high.value << 64 | low.value;
}

HARNESS(int128, __VERIFIER_nondet_int128, (void))
{
    const struct call call = HARNESS_ENTER(__VERIFIER_nondet_int128);
    const uint128 value = __VERIFIER_nondet_uint128();
    __pathsmith_call.returner = call.model;
    return (int128)value;
}

HARNESS(void, __VERIFIER_nondet_memory, (void *address, size_t size))
{
    HARNESS_ENTER(__VERIFIER_nondet_memory);
    __pathsmith_symbolic(address, size);
}

HARNESS(void, __VERIFIER_assume, (int condition))
{
    const struct call call = HARNESS_ENTER(__VERIFIER_assume);
    sources_assume(call.site, harness_condition(&call, (uint32_t)condition));
}

HARNESS(void, __VERIFIER_error, (void))
{
    abort();
}

static bool has_failed;

/* The compiler puts this before each call of reach_error... */
EXPORT void __pathsmith_task_fails(void);
void __pathsmith_task_fails(void)
{
    has_failed = true;
}

/* ...and this before each of abort. */
EXPORT void __pathsmith_task_aborts(void);
void __pathsmith_task_aborts(void)
{
    if (has_failed || !runtime.tracing || runtime.channel->tally.fault_signal)
        return;
    sources_reject("abort() before reach_error(), in a verification task", 0);
}
