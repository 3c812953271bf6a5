/* What the runtime knows of the sanitizers that a program may have been built with. */
#pragma once

#include "runtime/runtime.h"

/* Each is null unless the program has a sanitizer that defines it. */
#define OF_SANITIZER EXPORT __attribute__((weak))
OF_SANITIZER void __asan_init(void);
OF_SANITIZER void __msan_init(void);
OF_SANITIZER void __lsan_init(void);
OF_SANITIZER void __msan_unpoison(const volatile void *address, size_t size);
OF_SANITIZER void __msan_unpoison_param(size_t count);
OF_SANITIZER size_t __sanitizer_get_current_allocated_bytes(void);
OF_SANITIZER int __sanitizer_install_malloc_and_free_hooks(
    void (*on_malloc)(const volatile void *block, size_t size),
    void (*on_free)(const volatile void *block));

static inline bool sanitizers_see_leaks(void)
{
    return __asan_init || __lsan_init;
}

/* Such a one maps terabytes. */
static inline bool sanitizers_have_heap(void)
{
    return sanitizers_see_leaks() || __msan_init;
}

/* For memory that the runtime has written for the program. */
static inline void sanitizers_initialise(const void *address, size_t size)
{
    if (__msan_unpoison)
        __msan_unpoison(address, size);
}

/* Before the runtime calls a function of the program's. */
static inline void sanitizers_initialise_arguments(size_t count)
{
    if (__msan_unpoison_param)
        __msan_unpoison_param(count);
}

#pragma GCC visibility push(hidden)

enum sanitizer sanitizers_identify(void);
/* True if the program, run alone, would end at a request that cannot be met. */
bool sanitizers_forbid_refusal(void);

/* Takes each piece of text that a sanitizer prints. True once a report of a fault has begun.
 * `site` then comes to tell kinds and places of faults apart, but not their addresses or values. */
bool sanitizers_hear(const char *text, uint32_t *site);

#pragma GCC visibility pop
