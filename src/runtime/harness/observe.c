/* pathsmith_observe. It prints just what the stand-in of include/pathsmith.h does, since that may
 * be the other side of a comparison. */
#include "runtime/harness/harness.h"

#include <stdio.h>
#include <stdlib.h>

HARNESS(void, __pathsmith_observe,
        (const char *name, const void *address, size_t size, int is_variable))
{
    if (!getenv(OBSERVE_VARIABLE))
        return;
    const uint8_t *bytes = address;
    if (is_variable && size && size <= sizeof(long)) {
        uint64_t value = 0;
        for (size_t i = 0; i < size; i++)
            value |= (uint64_t)bytes[i] << 8 * i;
        printf("observed %s: %ld\n", name, sign_extend(value, 8 * (uint32_t)size));
        return;
    }
    printf("observed %s: ", name);
    if (size)
        fwrite(bytes, 1, size, stdout);
    putchar('\n');
}
