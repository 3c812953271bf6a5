/* What a stack protector does, for each local array: see compiler/objects.h. */
#include "runtime/crash_context.h"
#include "runtime/kernel.h"

#include <stdlib.h>
#include <unistd.h>

void __pathsmith_overflowed(const char *message)
{
    size_t length = 0;
    while (message[length])
        length++;
    KERNEL(write, STDERR_FILENO, message, length);
    KERNEL(write, STDERR_FILENO, "\n", 1);
    crash_context_explain(message);
    abort();
}
