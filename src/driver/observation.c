#include "observation.h"

#include "blocks.h"

enum { MOST_MEMBERS = 4, MOST_WRITTEN = 200 /* A multiple of any element's size. */ };

void unit_observe_members(const struct unit_objects *objects, int32_t number)
{
    const struct unit_object *object = &objects->items[number];
    const struct unit_type *type = &unit_types[object->type];
    const struct unit_block *block = unit_block_at(object->pointer);
    if (!unit_transcript_is_on() || !object->is_alive)
        return;
    for (uint32_t i = 0, told = 0; i < type->member_count && told < MOST_MEMBERS; i++) {
        const struct unit_slot *member = &type->members[i];
        const uint8_t *address = (const uint8_t *)object->pointer + member->offset;
        if (member->form == FORM_NOTHING ||
            (block && address + member->size > block->start + block->size))
            continue;
        const struct unit_datum datum = unit_datum_at(address, member);
        if (datum.value.integer) {
            unit_transcribe(EVENT_has, (size_t)number, i, datum);
            told++;
        }
    }
}

void unit_observe_loans(struct unit_loans *loans, bool tells)
{
    for (size_t i = 0; unit_transcript_is_on() && i < loans->count; i++) {
        struct unit_loan *loan = &loans->items[i];
        const struct unit_block *block = unit_block_at(loan->bytes);
        if (!loan->is_output || !block || block->died)
            continue;
        uint64_t hash = 0;
        size_t size = 0;
        for (size_t at = 0; at < loan->size && at < MOST_WRITTEN; at++) {
            hash = hash * 1099511628211u + loan->bytes[at];
            size = loan->bytes[at] ? at + 1 : size;
        }
        if (tells && hash != loan->hash)
            unit_transcribe(EVENT_writes, loan->call, loan->parameter,
                            (struct unit_datum){TAG_BYTES, {.pointer = loan->bytes}, size + !size});
        loan->hash = hash;
    }
}
