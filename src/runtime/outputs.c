#include "runtime/outputs.h"

#include "runtime/kernel.h"
#include "runtime/shadow.h"

static bool has_room(void)
{
    return runtime.setup.is_compared && runtime.tracing &&
           runtime.channel->tally.output_count < MAX_OUTPUTS;
}

static void add(struct term term)
{
    struct channel *channel = runtime.channel;
    const uint32_t index =
        term.expr ? runtime_reserve(&channel->tally.output_count, 1) : MAX_OUTPUTS;
    if (index < MAX_OUTPUTS)
        channel->outputs[index] = term.expr;
}

void outputs_add_bytes(const char *bytes, uint64_t size)
{
    for (uint64_t i = 0; i < size && has_room(); i++) {
        const uintptr_t at = (uintptr_t)bytes + i;
        if (((!i || at % PAGE_BYTES == 0) && !kernel_can_read(at)) ||
            (size == UP_TO_NUL && !bytes[i]))
            return;
        add(shadow_peek(at, 8, (uint8_t)bytes[i]));
    }
}

void __pathsmith_shows(expr_id expr, uint32_t width, uint64_t value)
{
    if (has_room())
        add(term_checked(expr, width, value));
}
