#include "input/input.h"

#include "protocol/channel.h"

#include <stdio.h>

static struct source variables_at(uint32_t offset)
{
    return (struct source){"variables", SOURCE_VARIABLES, offset, MAX_VARIABLES_SIZE, 0};
}

static const struct source *variables_of(const struct layout *layout)
{
    return &layout->sources[layout->count - 1];
}

void layout_init(struct layout *layout)
{
    *layout = (struct layout){.sources = {variables_at(0)}, .count = 1};
}

static bool name_source(const struct layout *layout, struct source *source, const char *variable,
                        struct error *err)
{
    uint32_t number = 1;
    for (uint32_t i = 0; i < layout->count; i++)
        number += layout->sources[i].kind == SOURCE_ARG;
    if (source->kind == SOURCE_ARG)
        snprintf(source->name, sizeof source->name, "arg%u", number);
    else if (source->kind != SOURCE_ENV)
        snprintf(source->name, sizeof source->name, source->kind == SOURCE_FILE ? "file" : "stdin");
    else if (!*variable || strpbrk(variable, "=/") ||
             strlen(ENV_PREFIX) + strlen(variable) >= sizeof source->name)
        return FAIL(err,
                    "'%s' cannot name a variable of the environment; use at most 100 characters, "
                    "without = or /",
                    variable);
    else
        snprintf(source->name, sizeof source->name, ENV_PREFIX "%s", variable);
    for (uint32_t i = 0; i < layout->count; i++)
        if (strcmp(layout->sources[i].name, source->name) == 0)
            return FAIL(err, "%s is made symbolic twice; give it once", source->name);
    return true;
}

bool layout_add(struct layout *layout, enum source_kind kind, const char *variable,
                uint32_t capacity, struct error *err)
{
    enum { MAX_STRING = 128 * 1024 - 128 }; /* What execve takes. */
    struct source source = {
        .kind = kind, .offset = variables_of(layout)->offset, .capacity = capacity};
    if (kind <= SOURCE_FILE)
        source.length_size = capacity <= UINT8_MAX ? 1 : capacity <= UINT16_MAX ? 2 : 4;
    const uint64_t end = (uint64_t)source.offset + capacity + source.length_size;
    if (layout->count == MAX_SOURCES)
        return FAIL(err, "there are more than %d symbolic sources; use fewer", MAX_SOURCES - 1);
    if (end > MAX_INPUT_SIZE)
        return FAIL(err, "the symbolic input must be under %d bytes in all; ask for fewer",
                    MAX_INPUT_SIZE);
    if (kind > SOURCE_FILE && capacity > MAX_STRING)
        return FAIL(err, "an argument or a variable holds at most %d bytes; ask for fewer",
                    MAX_STRING);
    if (!name_source(layout, &source, variable, err))
        return false;
    layout->sources[layout->count - 1] = source;
    layout->sources[layout->count++] = variables_at((uint32_t)end);
    return true;
}

const struct source *layout_find(const struct layout *layout, enum source_kind kind)
{
    for (uint32_t i = 0; i < layout->count; i++)
        if (layout->sources[i].kind == kind)
            return &layout->sources[i];
    return NULL;
}

/* Standard input, if it is symbolic, is the first source. */
const struct source *layout_main(const struct layout *layout)
{
    const struct source *file = layout_find(layout, SOURCE_FILE);
    return file ? file : &layout->sources[0];
}

void input_clear(byte_array *input, const struct layout *layout)
{
    ARRAY_RESIZE(*input, variables_of(layout)->offset);
    memset(input->items, 0, input->count);
}

void input_set_length(byte_array *input, const struct source *source, uint32_t length)
{
    memcpy(input->items + source->offset + source->capacity, &length, source->length_size);
}

void input_randomise(byte_array *input, const struct layout *layout, struct random *random)
{
    input_clear(input, layout);
    for (const struct source *source = layout->sources; source != variables_of(layout); source++) {
        const uint64_t least = source->length_size ? 0 : 1;
        for (uint32_t i = 0; i < source->capacity; i++)
            input->items[source->offset + i] = (uint8_t)(least + random_below(random, 256 - least));
        input_set_length(input, source, source->capacity);
    }
}

bool input_set(byte_array *input, const struct source *source, const uint8_t *bytes, size_t size)
{
    const uint32_t kept = (uint32_t)MIN(size, source->capacity);
    if (source->kind == SOURCE_VARIABLES) {
        ARRAY_RESIZE(*input, source->offset + kept);
    } else {
        memset(input->items + source->offset, 0, source->capacity);
        input_set_length(input, source, kept);
    }
    if (kept)
        memcpy(input->items + source->offset, bytes, kept);
    return kept == size;
}

size_t input_length(const byte_array *input, const struct source *source)
{
    if (source->kind == SOURCE_VARIABLES)
        return input->count - source->offset;
    if (!source->length_size)
        return strnlen((const char *)input->items + source->offset, source->capacity);
    uint32_t length = 0;
    memcpy(&length, input->items + source->offset + source->capacity, source->length_size);
    return MIN(length, source->capacity);
}

void input_clamp_lengths(byte_array *input, const struct layout *layout)
{
    for (const struct source *source = layout->sources; source != variables_of(layout); source++)
        input_set_length(input, source, (uint32_t)input_length(input, source));
}

size_t input_packed_size(const byte_array *input, const struct layout *layout)
{
    size_t size = 0;
    for (uint32_t i = 0; i < layout->count; i++)
        size += sizeof(uint32_t) + input_length(input, &layout->sources[i]);
    return size;
}

void input_pack(byte_array *packed, const byte_array *input, const struct layout *layout)
{
    const size_t size = input_packed_size(input, layout);
    ARRAY_RESIZE(*packed, size);
    uint8_t *next = packed->items;
    for (uint32_t i = 0; i < layout->count; i++) {
        const uint32_t length = (uint32_t)input_length(input, &layout->sources[i]);
        next = mempcpy(next, &length, sizeof length);
        if (length)
            next = mempcpy(next, input->items + layout->sources[i].offset, length);
    }
}

const uint8_t *input_packed_source(const byte_array *packed, const struct layout *layout,
                                   const struct source *source, size_t *length)
{
    const uint8_t *bytes = packed->items;
    uint32_t size = 0;
    for (const struct source *at = layout->sources; at <= source; at++) {
        bytes += size;
        memcpy(&size, bytes, sizeof size);
        bytes += sizeof size;
    }
    *length = size;
    return bytes;
}

void input_unpack(byte_array *input, const byte_array *packed, const struct layout *layout)
{
    ARRAY_RESIZE(*input, variables_of(layout)->offset);
    for (uint32_t i = 0; i < layout->count; i++) {
        size_t length;
        const uint8_t *bytes = input_packed_source(packed, layout, &layout->sources[i], &length);
        input_set(input, &layout->sources[i], bytes, length);
    }
}
