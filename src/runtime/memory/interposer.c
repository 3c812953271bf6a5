/* An object of its own, which an executable has where it can. It stands in front of the allocator,
 * and so sees the blocks that libc and other libraries free for the program. Without that, a
 * redzone might stay poisoned inside somebody else's block. */
#include "runtime/memory/interposer.h"

#include <dlfcn.h>
#include <gnu/libc-version.h>
#include <stddef.h>

EXPORT __attribute__((weak)) void *_Znwm(size_t size); /* operator new */
EXPORT __attribute__((weak)) void __cxa_throw(void *exception, void *type, void (*destroy)(void *));

typedef void free_function(void *block);
typedef void *realloc_function(void *block, size_t size);

/* NULL while it is being looked up, since dlsym may itself free something. */
static free_function *next_free(void)
{
    static free_function *next;
    static _Thread_local bool is_looking;
    if (!next && !is_looking) {
        is_looking = true;
        next = (free_function *)dlsym(RTLD_NEXT, "free");
    }
    return next;
}

static void own_free(void *block)
{
    free_function *next = next_free();
    if (next && (!__pathsmith_is_traced || __pathsmith_block_goes(block)))
        next(block);
}

static void *own_realloc(void *block, size_t size)
{
    static realloc_function *next;
    if (!next)
        next = (realloc_function *)dlsym(RTLD_NEXT, "realloc");
    return next(!__pathsmith_is_traced || __pathsmith_block_goes(block) ? block : NULL, size);
}

/* Weak, since the program may have an allocator of its own. */
EXPORT void free(void *block) __attribute__((weak, alias("own_free")));
EXPORT void *realloc(void *block, size_t size) __attribute__((weak, alias("own_realloc")));

static bool share_library(const void *one, const void *other)
{
    Dl_info a, b;
    return dladdr(one, &a) && dladdr(other, &b) && a.dli_fbase == b.dli_fbase;
}

bool __pathsmith_interposes(void)
{
    return dlsym(RTLD_DEFAULT, "free") == own_free &&
           dlsym(RTLD_DEFAULT, "realloc") == own_realloc &&
           share_library(next_free(), gnu_get_libc_version()) &&
           dlsym(RTLD_DEFAULT, "malloc") == dlsym(RTLD_NEXT, "malloc");
}

bool __pathsmith_has_library_new(void)
{
    return _Znwm && share_library(_Znwm, __cxa_throw) && !share_library(_Znwm, own_free);
}
