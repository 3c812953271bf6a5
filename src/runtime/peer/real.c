#include "runtime/peer/real.h"

#include <dlfcn.h>

const struct real_functions *real(void)
{
    static struct real_functions functions;
    if (!functions.epoll_pwait) { /* It is the last. */
#define X(name) functions.name = dlsym(RTLD_NEXT, #name);
        REAL_FUNCTIONS(X)
#undef X
    }
    return &functions;
}

/* Or each run would look them up again. */
__attribute__((constructor)) static void find_functions(void)
{
    real();
}
