#include "input/input.h"

#include <assert.h>

enum { HEADER = sizeof(uint32_t), MOST_SPARE_BYTES = 1024 };

static uint32_t length_at(const struct input *input, size_t header)
{
    uint32_t length;
    memcpy(&length, input->items + header, HEADER);
    return length;
}

static size_t header_of(const struct input *input, const struct source *source)
{
    size_t header = 0;
    for (uint32_t i = 0; i < source->index; i++)
        header += HEADER + length_at(input, header);
    return header;
}

size_t input_length(const struct input *input, const struct source *source)
{
    return length_at(input, header_of(input, source));
}

const uint8_t *input_bytes(const struct input *input, const struct source *source)
{
    return input->items + header_of(input, source) + HEADER;
}

uint32_t input_count(const struct input *input, const struct source *count)
{
    return input_length(input, count) ? source_count_of(count, *input_bytes(input, count)) : 0;
}

void input_set_count(struct input *input, const struct source *count, uint32_t value)
{
    input_set(input, count, &(uint8_t){(uint8_t)value}, 1);
}

bool input_gives(const struct input *input, const struct source *source)
{
    return source->kind != SOURCE_ARG || !source->rank ||
           source->rank <= input_count(input, source - source->rank);
}

bool input_equals(const struct input *a, const struct input *b)
{
    return a->count == b->count && memcmp(a->items, b->items, a->count) == 0;
}

void input_clear(struct input *input, const struct layout *layout)
{
    ARRAY_RESIZE(*input, (size_t)layout->count * HEADER);
    memset(input->items, 0, input->count);
}

/* Makes `removed` bytes from `start` on `size` bytes, of any value, and returns them. */
static uint8_t *resize(struct input *input, size_t header, size_t start, size_t removed,
                       size_t size)
{
    const uint32_t length = (uint32_t)(length_at(input, header) - removed + size);
    const size_t at = header + HEADER + start, tail = input->count - at - removed;
    ARRAY_RESIZE(*input, at + size + tail);
    memmove(input->items + at + size, input->items + at + removed, tail);
    memcpy(input->items + header, &length, HEADER);
    return input->items + at;
}

void input_draw(struct input *input, const struct layout *layout, struct random *random,
                const struct source *left_out)
{
    input_clear(input, layout);
    for (const struct source *source = layout->sources; source != layout_variables(layout);
         source++) {
        const uint64_t least = source_is_string(source);
        const uint32_t length = source == left_out ? 0 : source->random_size;
        random_skip(random, source->random_size - length);
        uint8_t *bytes = resize(input, header_of(input, source), 0, 0, length);
        for (uint32_t i = 0; i < length; i++)
            bytes[i] = (uint8_t)(least + random_below(random, 256 - least));
        if (left_out && source->kind == SOURCE_COUNT)
            input_set_count(input, source, left_out == source + 1);
    }
}

bool input_replace(struct input *input, const struct source *source, size_t start, size_t removed,
                   const uint8_t *bytes, size_t size)
{
    const size_t header = header_of(input, source), length = length_at(input, header);
    assert(start <= length);
    removed = MIN(removed, length - start);
    const size_t whole = length - removed + size, fitting = MIN(size, source->capacity - start);
    const size_t added =
        fitting && source_is_string(source) ? strnlen((const char *)bytes, fitting) : fitting;
    const size_t tail = length - start - removed;
    const size_t kept = added < size ? 0 : MIN(tail, source->capacity - start - added);
    resize(input, header, start + removed + kept, tail - kept, 0);
    uint8_t *room = resize(input, header, start, removed, added);
    if (added)
        memcpy(room, bytes, added);
    return whole <= source->capacity;
}

bool input_set(struct input *input, const struct source *source, const uint8_t *bytes, size_t size)
{
    const bool fits = input_replace(input, source, 0, SIZE_MAX, bytes, size);
    if (input->capacity > 2 * input->count + MOST_SPARE_BYTES) {
        uint8_t *roomy = input->items;
        *input = (struct input){memory_copy(roomy, input->count), input->count, input->count};
        free(roomy);
    }
    return fits;
}

uint8_t *input_open(struct input *input, const struct source *source, size_t length)
{
    assert(length <= source->capacity);
    const size_t header = header_of(input, source), old = length_at(input, header);
    const size_t kept = MIN(old, length);
    if (length != old)
        memset(resize(input, header, kept, old - kept, length - kept), 0, length - kept);
    return input->items + header + HEADER;
}

void input_close(struct input *input, const struct source *source)
{
    if (source_is_string(source))
        input_open(input, source,
                   strnlen((const char *)input_bytes(input, source), input_length(input, source)));
}

void input_insert(struct input *input, const struct source *source, size_t start, size_t count,
                  uint8_t byte)
{
    uint8_t *run = memset(memory_new(count, 1), byte, count);
    input_replace(input, source, start, 0, run, count);
    free(run);
}

void input_keep_overwritten(struct input *input, const struct input *original,
                            const struct source *source, size_t end)
{
    const uint8_t *old = input_bytes(original, source), *new = input_bytes(input, source);
    const size_t length = input_length(original, source);
    end = MIN(end, input_length(input, source));
    size_t changed = 0;
    while (changed < MIN(end, length) && new[changed] == old[changed])
        changed++;
    if (changed < MIN(end, length))
        input_replace(input, source, end, SIZE_MAX, old + changed, length - changed);
}
