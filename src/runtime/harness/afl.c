/* AFL++'s persistent mode, as include/afl-persistent.h declares it. */
#include "runtime/harness/harness.h"
#include "runtime/kernel.h"
#include "runtime/libc/reading.h"

#include <stdlib.h>

enum { BUFFER_SIZE = 1 << 20 }; /* As in AFL++. */

static uint8_t *buffer;

HARNESS(int, __pathsmith_afl_loop, (void))
{
    static bool has_turned;
    HARNESS_ENTER(__pathsmith_afl_loop);
    const bool turns = !has_turned;
    has_turned = true;
    return turns;
}

/* Both macros read the input, once: a harness may use either first. */
static struct term read_input(uint32_t site)
{
    static struct term length;
    if (length.width)
        return length;
    const struct cursor cursor = {.source = sources_behind(0)};
    uint64_t size = 0;
    buffer = calloc(BUFFER_SIZE, 1);
    for (int64_t got; (got = KERNEL(read, 0, buffer + size, BUFFER_SIZE - size)) > 0;)
        size += (uint64_t)got;
    return length = runtime.tracing ? reading_account(site, &cursor, buffer,
                                                      term_constant(64, BUFFER_SIZE), size)
                                    : term_constant(64, size);
}

HARNESS(uint8_t *, __pathsmith_afl_buffer, (void))
{
    read_input(HARNESS_ENTER(__pathsmith_afl_buffer).site);
    return buffer;
}

HARNESS(uint32_t, __pathsmith_afl_length, (void))
{
    const struct call call = HARNESS_ENTER(__pathsmith_afl_length);
    return (uint32_t)model_return(&call, term_resize(read_input(call.site), 32, false));
}
