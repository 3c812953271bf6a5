/* What all of the runtime shares.
 *
 * The runtime is a guest in the program. The program may define its own memcpy or read,
 * instrumented, so hooks call nothing in libc; and it looks at errno, so they leave that alone.
 * Without an engine nothing is ever symbolic, and the program runs as it always did. Gates keep
 * only the general registers, so all outside libc/ is built to use no others. */
#pragma once

#include "protocol/channel.h"
#include "protocol/hooks.h"

#include <stddef.h>
#include <sys/single_threaded.h>

#define EXPORT __attribute__((visibility("default")))
#define MIN(a, b) ((a) < (b) ? (a) : (b))
#define MAX(a, b) ((a) > (b) ? (a) : (b))

#define PLAIN(name, result, parameters, types) EXPORT result __pathsmith_##name parameters;
#define GUARDED(name, result, parameters, roles) \
    __attribute__((visibility("hidden"))) result __pathsmith_##name parameters;
HOOKS(PLAIN, GUARDED)
#undef PLAIN
#undef GUARDED

EXPORT extern uint8_t __pathsmith_filter[FILTER_SIZE];
EXPORT extern _Thread_local struct call_record __pathsmith_call;
/* Which body the entry of each function takes. It is settled before any of them runs. */
EXPORT extern bool __pathsmith_is_traced;

/* A site tells apart the places that ask for hidden branches. It is the part of the caller's
 * address that does not depend on where the code was loaded. A guarded hook has its own way to find
 * that. */
#define CALLER_SITE() ((uint32_t)((uintptr_t)__builtin_return_address(0) & 0xfff))
#define GATE_SITE() ((uint32_t)(gate_caller & 0xfff))

#pragma GCC visibility push(hidden)

struct runtime {
    struct channel *channel;    /* NULL without an engine. */
    struct channel_setup setup; /* Copies that the program is less likely to hit. */
    struct channel_order order;
    uint32_t branch_count; /* The program's own; hidden branches follow. */
    bool tracing;          /* In a run. */
    bool has_random_addresses;
    bool has_shared_memory;
    bool is_out_of_variables; /* That is why it exits. */
    bool has_relatives;       /* Other processes may be writing to the trace... */
    bool is_child;            /* ...and this is not the run's first. */
};

extern struct runtime runtime;
extern uint64_t gate_caller;

#define EACH_SOURCE(each)                                     \
    for (const struct source *(each) = runtime.setup.sources; \
         (each) < runtime.setup.sources + runtime.setup.source_count; (each)++)

static inline bool runtime_is_alone(void)
{
    return __libc_single_threaded && !runtime.has_relatives;
}

/* Takes `count` from a counter that all threads share, and returns its old value. */
static inline uint32_t runtime_reserve(uint32_t *counter, uint32_t count)
{
    if (!runtime_is_alone())
        return __atomic_fetch_add(counter, count, __ATOMIC_RELAXED);
    /* One instruction needs no lock, and a signal handler cannot come between its halves. */
    __asm__ volatile("xadd %0, %1" : "+r"(count), "+m"(*counter));
    return count;
}

EXPORT extern void *__libc_stack_end; /* Where the main stack begins. */

/* What a hash may take of a value, so that a trace repeats even where addresses are random. The
 * stack is moved by any distance, and all else by whole pages. */
static inline uint64_t runtime_steady_part(uint64_t value)
{
    enum { STACK_REACH = 1 << 27, LOWEST_BITS = 40, HIGHEST_BITS = 47, PAGE_MASK = 0xfff };
    if (!runtime.has_random_addresses || !(value >> LOWEST_BITS) || value >> HIGHEST_BITS)
        return value;
    const uint64_t depth = (uintptr_t)__libc_stack_end - value;
    return depth < STACK_REACH ? ~depth : value & PAGE_MASK;
}

/* True if nothing at all is to be symbolic. */
static inline bool runtime_is_concrete(void)
{
    return runtime.order.is_examined && !runtime.order.stays_symbolic;
}

/* As getenv, which a harness may have replaced with a stub that marks a variable. */
const char *runtime_getenv(const char *name);

/* Ends the run at once. */
_Noreturn void runtime_stop(enum stop reason);

#pragma GCC visibility pop
