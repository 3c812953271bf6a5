#include "runtime/runtime.h"

#include <unistd.h>

struct runtime runtime;
uint64_t gate_caller;

void runtime_stop(enum stop reason)
{
    if (runtime.tracing)
        runtime.channel->tally.stop = reason;
    _exit(0);
}
