#include "sequence.h"

#include <string.h>

/* No UTF-8 has the first. One of the others follows it. */
enum { ESCAPE = 0xf8, CALL = 0xc1, FIELD = 0xd1, NULL_FIELD = 0xe1, MARK_SIZE = 2, ID_SIZE = 2 };

static const uint8_t *next_mark(const uint8_t *at, const uint8_t *end)
{
    for (; end - at >= MARK_SIZE; at++)
        if (at[0] == ESCAPE && (at[1] == CALL || at[1] == FIELD || at[1] == NULL_FIELD))
            return at;
    return end;
}

void unit_sequence_read(struct unit_sequence *sequence, const uint8_t *data, size_t size)
{
    size_t field = UNIT_MOST_SLOTS;
    sequence->count = 0;
    if (!size)
        return;
    for (const uint8_t *end = data + size, *at = next_mark(data, end), *next; at < end; at = next) {
        const uint8_t kind = at[1];
        at += MARK_SIZE;
        if (kind == CALL && (sequence->count == UNIT_MOST_CALLS || end - at < ID_SIZE))
            return;
        next = next_mark(at + (kind == CALL ? ID_SIZE : 0), end);
        if (kind == CALL) {
            sequence->calls[sequence->count++] =
                (struct unit_call){.id = (uint16_t)(at[0] | at[1] << 8)};
            field = 0;
        } else if (field < UNIT_MOST_SLOTS) {
            sequence->calls[sequence->count - 1].fields[field++] =
                (struct unit_field){at, (size_t)(next - at), kind == NULL_FIELD};
        }
    }
}

/* 0 if it does not fit. */
static size_t write_call(const struct unit_call *call, uint8_t *data, size_t room)
{
    size_t count = UNIT_MOST_SLOTS, size = MARK_SIZE + ID_SIZE;
    while (count && !call->fields[count - 1].size && !call->fields[count - 1].is_null)
        count--;
    if (room < size)
        return 0;
    memcpy(data, (uint8_t[]){ESCAPE, CALL, (uint8_t)call->id, (uint8_t)(call->id >> 8)}, size);
    for (const struct unit_field *field = call->fields; field < call->fields + count; field++) {
        if (room - size < MARK_SIZE + field->size)
            return 0;
        data[size++] = ESCAPE;
        data[size++] = field->is_null ? NULL_FIELD : FIELD;
        if (field->size)
            memcpy(data + size, field->bytes, field->size);
        size += field->size;
    }
    return size;
}

size_t unit_sequence_write(const struct unit_sequence *sequence, uint8_t *data, size_t room)
{
    size_t size = 0;
    for (size_t i = 0; i < sequence->count; i++)
        size += write_call(&sequence->calls[i], data + size, room - size);
    return size;
}

bool unit_sequence_insert(struct unit_sequence *sequence, size_t at, const struct unit_call *call)
{
    if (sequence->count == UNIT_MOST_CALLS)
        return false;
    const struct unit_call copy = *call;
    memmove(sequence->calls + at + 1, sequence->calls + at, (sequence->count++ - at) * sizeof copy);
    sequence->calls[at] = copy;
    return true;
}

void unit_sequence_remove(struct unit_sequence *sequence, size_t at)
{
    memmove(sequence->calls + at, sequence->calls + at + 1,
            (--sequence->count - at) * sizeof *sequence->calls);
}
