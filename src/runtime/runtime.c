#include "runtime/runtime.h"

#include <unistd.h>

struct runtime runtime;
uint64_t gate_caller;
bool __pathsmith_is_traced;

const char *runtime_getenv(const char *name)
{
    for (char **entry = environ; entry && *entry; entry++) {
        size_t length = 0;
        while (name[length] && (*entry)[length] == name[length])
            length++;
        if (!name[length] && (*entry)[length] == '=')
            return *entry + length + 1;
    }
    return NULL;
}

void runtime_stop(enum stop reason)
{
    if (runtime.tracing)
        runtime.channel->tally.stop = reason;
    _exit(0);
}
