#include "mutate/length_fields.h"

static uint32_t shift_of(const struct length_field *field, uint32_t index)
{
    return 8 * (field->is_big_endian ? field->size - 1u - index : index);
}

uint32_t length_field_read(const struct length_field *field, const uint8_t *bytes)
{
    uint32_t value = 0;
    for (uint32_t i = 0; i < field->size; i++)
        value |= (uint32_t)bytes[field->at + i] << shift_of(field, i);
    return value;
}

void length_field_write(const struct length_field *field, struct input *input,
                        const struct source *source)
{
    uint8_t *bytes = input_open(input, source, input_length(input, source));
    for (uint32_t i = 0; i < field->size; i++)
        bytes[field->at + i] = (uint8_t)((field->end - field->start) >> shift_of(field, i));
}

/* `yields` says whether a position goes behind what is inserted just there. */
static uint32_t moved(uint32_t position, struct replacement by, bool yields)
{
    if (position < by.start || (position == by.start && (by.removed || !yields)))
        return position;
    return (uint32_t)(MAX(position, by.start + by.removed) - by.removed + by.inserted);
}

void length_fields_follow(struct length_fields *fields, struct input *input,
                          struct replacement replacement)
{
    uint32_t kept = 0;
    for (uint32_t i = 0; i < fields->count; i++) {
        const struct length_field old = fields->items[i];
        struct length_field field = old;
        field.at = moved(old.at, replacement, true);
        field.start = moved(old.start, replacement, false);
        field.end = moved(old.end, replacement, old.at < replacement.within);
        const bool is_edited = old.at < replacement.start + replacement.removed &&
                               replacement.start < old.at + old.size;
        if (is_edited || field.at + field.size > input_length(input, fields->source))
            continue;
        if (field.end - field.start != old.end - old.start)
            length_field_write(&field, input, fields->source);
        fields->items[kept++] = field;
    }
    fields->count = kept;
}
