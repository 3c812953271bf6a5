/* The edits of splice.h. */
#include "input/splice.h"

/* A place in a source. */
struct gap {
    const struct source *source;
    uint32_t position, length;
};

static bool find_gap(const byte_array *input, const struct layout *layout, uint32_t offset,
                     struct gap *gap)
{
    for (const struct source *source = layout->sources; source->kind != SOURCE_VARIABLES;
         source++) {
        if (offset - source->offset < source->capacity) {
            *gap = (struct gap){source, offset - source->offset,
                                (uint32_t)input_length(input, source)};
            return gap->position <= gap->length;
        }
    }
    return false;
}

static void set_length(byte_array *input, const struct source *source, uint32_t length)
{
    input_set_length(input, source, length);
    if (!source->length_size)
        memset(input->items + source->offset + length, 0, source->capacity - length);
}

/* Makes room for up to `count` bytes, and returns for how many. */
static uint32_t open_gap(byte_array *input, const struct gap *gap, uint32_t count)
{
    uint8_t *at = input->items + gap->source->offset + gap->position;
    const uint32_t room = gap->source->capacity - gap->position;
    count = MIN(count, room);
    memmove(at + count, at, room - count);
    set_length(input, gap->source, MIN(gap->length + count, gap->source->capacity));
    return count;
}

bool splice_fill(byte_array *input, const struct layout *layout, uint32_t offset, uint32_t count,
                 uint8_t byte)
{
    struct gap gap;
    if (!find_gap(input, layout, offset, &gap))
        return false;
    memset(input->items + offset, byte, open_gap(input, &gap, count));
    return true;
}

bool splice_remove(byte_array *input, const struct layout *layout, uint32_t offset, uint32_t count)
{
    struct gap gap;
    if (!find_gap(input, layout, offset, &gap) || gap.position == gap.length)
        return false;
    count = MIN(count, gap.length - gap.position);
    memmove(input->items + offset, input->items + offset + count,
            gap.length - gap.position - count);
    set_length(input, gap.source, gap.length - count);
    return true;
}

bool splice_insert_changes(byte_array *input, const byte_array *original,
                           const struct layout *layout)
{
    uint32_t first = 0;
    while (first < original->count && input->items[first] == original->items[first])
        first++;
    struct gap gap;
    if (!find_gap(original, layout, first, &gap))
        return false;
    uint32_t end = gap.source->offset + gap.source->capacity;
    while (input->items[end - 1] == original->items[end - 1])
        end--;
    uint8_t *changes = memory_copy(input->items + first, end - first);
    ARRAY_ASSIGN(*input, original->items, original->count);
    memcpy(input->items + first, changes, open_gap(input, &gap, end - first));
    free(changes);
    return true;
}
