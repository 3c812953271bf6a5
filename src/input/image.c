#include "input/image.h"

#include <assert.h>

size_t image_size(const struct input *input, const struct layout *layout)
{
    return layout_variables(layout)->offset + input_length(input, layout_variables(layout));
}

void image_write(uint8_t *image, const struct input *input, const struct layout *layout)
{
    LAYOUT_EACH(source, layout) {
        const uint32_t length = (uint32_t)input_length(input, source);
        uint8_t *end = mempcpy(image + source->offset, input_bytes(input, source), length);
        if (source->kind == SOURCE_VARIABLES)
            break;
        memset(end, 0, source->capacity - length);
        memcpy(image + source->offset + source->capacity, &length, source->length_size);
    }
}

uint64_t image_hash(const struct input *input, const struct layout *layout)
{
    const size_t size = image_size(input, layout);
    uint8_t *image = memory_new(size, 1);
    image_write(image, input, layout);
    const uint64_t hash = hash_bytes(image, size);
    free(image);
    return hash;
}

static size_t length_in(const uint8_t *image, size_t size, const struct source *source)
{
    if (source->kind == SOURCE_VARIABLES)
        return size - source->offset;
    uint32_t length = source->length_size ? 0 : source->capacity;
    memcpy(&length, image + source->offset + source->capacity, source->length_size);
    return MIN(length, source->capacity);
}

void image_read(struct input *input, const uint8_t *image, size_t size, const struct layout *layout)
{
    assert(size >= layout_variables(layout)->offset);
    input_clear(input, layout);
    LAYOUT_EACH(source, layout)
        input_set(input, source, image + source->offset, length_in(image, size, source));
}

bool image_locate(const struct input *input, const struct layout *layout, uint32_t offset,
                  struct input_place *place)
{
    LAYOUT_EACH(source, layout) {
        if (offset - source->offset < source->capacity) {
            *place = (struct input_place){source, offset - source->offset};
            return place->position <= input_length(input, source);
        }
    }
    return false;
}
