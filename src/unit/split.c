#include "unit/split.h"

#include "driver/objects.h"

static uint32_t objects_of(const struct script_call *call)
{
    uint32_t objects = 0;
    ARRAY_EACH(fact, call->facts)
        objects |= fact->tag == TAG_OBJECT ? unit_bit((int32_t)fact->integer) : 0;
    return objects;
}

/* Sets of calls have a bit for each position in the input. */
static uint32_t add_neighbours(const struct script *script, uint32_t calls)
{
    ARRAY_EACH(call, script->calls)
        ARRAY_EACH(other, script->calls)
            if (call->position && other->position && calls >> call->position & 1 &&
                (objects_of(call) & objects_of(other) ||
                 (call->function == other->function && !objects_of(call))))
                calls |= 1u << other->position;
    return calls;
}

void split_sequence(sequence_array *parts, const byte_array *bytes, const struct script *script)
{
    static struct unit_sequence sequence;
    uint32_t placed = 1;
    ARRAY_EACH(call, script->calls) {
        uint32_t calls = 1u << call->position;
        if (calls & placed)
            continue;
        for (uint32_t before = 0; before != calls;)
            calls = add_neighbours(script, before = calls);
        placed |= calls;
        unit_sequence_read(&sequence, bytes->items, bytes->count);
        for (size_t i = sequence.count; i-- > 0;)
            if (!(calls >> (i + 1) & 1))
                unit_sequence_remove(&sequence, i);
        sequences_add(parts, &sequence);
    }
}
