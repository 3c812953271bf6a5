#include "input/layout.h"

#include "protocol/channel.h"
#include "protocol/failures.h"
#include "protocol/peer.h"

#include <stdio.h>
#include <string.h>

static struct source variables_at(uint32_t index, uint32_t offset)
{
    return (struct source){"variables", SOURCE_VARIABLES,   index,
                           offset,      MAX_VARIABLES_SIZE, .random_size = MAX_VARIABLES_SIZE};
}

void layout_init(struct layout *layout)
{
    *layout = (struct layout){.sources = {variables_at(0, 0)}, .count = 1};
}

static bool check_name(enum source_kind kind, const char *name, struct error *err)
{
    enum { LONGEST = 100 };
    const bool fits = *name && strlen(name) <= LONGEST;
    if (kind == SOURCE_ENV)
        return (fits && !strpbrk(name, "=/")) ||
               FAIL(err,
                    "'%s' cannot name a variable of the environment; use at most %d characters, "
                    "without = or /",
                    name, LONGEST);
    return (fits && !strpbrk(name, "@/ ") && *name != '-' && name[strspn(name, ".")] &&
            strcmp(name, SCRATCH_FILE) != 0) ||
           FAIL(err,
                "'%s' cannot name a symbolic file; give a name such as old.img, of at most %d "
                "characters, without a folder, a space, an @ or a leading -",
                name, LONGEST);
}

static bool name_source(const struct layout *layout, struct source *source, const char *name,
                        struct error *err)
{
    static const char *const stems[] = {
        [SOURCE_STDIN] = "stdin",
        [SOURCE_FILE] = "file",
        [SOURCE_SOCKET] = SOCKET_NAME,
        [SOURCE_ARG] = "arg",
        [SOURCE_ENV] = "env",
        [SOURCE_COUNT] = "argc",
        [SOURCE_MESSAGES] = MESSAGES_NAME,
        [SOURCE_FAILURES] = FAILURES_NAME,
    };
    uint32_t number = 1;
    LAYOUT_EACH(other, layout)
        number += other->kind == SOURCE_ARG;
    if (name && !check_name(source->kind, name, err))
        return false;
    if (source->kind == SOURCE_ARG || source->kind == SOURCE_COUNT)
        snprintf(source->name, sizeof source->name, "%s%u", stems[source->kind], number);
    else
        snprintf(source->name, sizeof source->name, "%s%s%s", stems[source->kind], name ? "." : "",
                 name ? name : "");
    return !layout_named(layout, source->name) ||
           FAIL(err, "%s is made symbolic twice; give it once", source->name);
}

bool layout_add(struct layout *layout, enum source_kind kind, const char *name, uint32_t capacity,
                struct error *err)
{
    enum { MAX_STRING = 128 * 1024 - 128 }; /* What execve takes. */
    struct source source = {.kind = kind,
                            .index = layout->count - 1,
                            .offset = layout_variables(layout)->offset,
                            .capacity = capacity,
                            .random_size = kind >= SOURCE_MESSAGES ? 0 : capacity};
    if (kind <= SOURCE_SOCKET)
        source.length_size = capacity <= UINT8_MAX ? 1 : capacity <= UINT16_MAX ? 2 : 4;
    const uint64_t end = (uint64_t)source.offset + capacity + source.length_size;
    if (layout->count == MAX_SOURCES)
        return FAIL(err, "there are more than %d symbolic sources; use fewer", MAX_SOURCES - 1);
    if (end > MAX_INPUT_SIZE)
        return FAIL(err, "the symbolic input must be under %d bytes in all; ask for fewer",
                    MAX_INPUT_SIZE);
    if (kind == SOURCE_SOCKET && capacity > MAX_SOCKET_SIZE)
        return FAIL(err, "a socket takes at most %d bytes; ask for fewer", MAX_SOCKET_SIZE);
    if (kind > SOURCE_SOCKET && capacity > MAX_STRING)
        return FAIL(err, "an argument or a variable holds at most %d bytes; ask for fewer",
                    MAX_STRING);
    if (!name_source(layout, &source, name, err))
        return false;
    layout->sources[layout->count - 1] = source;
    layout->sources[layout->count] = variables_at(layout->count, (uint32_t)end);
    layout->count++;
    return kind != SOURCE_SOCKET || layout_add(layout, SOURCE_MESSAGES, NULL, MAX_CUTS, err);
}

bool layout_add_arguments(struct layout *layout, uint32_t most, uint32_t capacity,
                          struct error *err)
{
    for (uint32_t rank = 0; rank <= most; rank++) {
        if (!layout_add(layout, rank ? SOURCE_ARG : SOURCE_COUNT, NULL, rank ? capacity : 1, err))
            return false;
        layout->sources[layout->count - 2].rank = rank ? rank : most;
    }
    return true;
}

bool layout_add_failures(struct layout *layout, uint32_t kinds, struct error *err)
{
    if (!layout_add(layout, SOURCE_FAILURES, NULL, FAILURES_SIZE, err))
        return false;
    layout->sources[layout->count - 2].failing_kinds = kinds;
    return true;
}

bool layout_limit_variables(struct layout *layout, uint32_t size, struct error *err)
{
    struct source *variables = &layout->sources[layout->count - 1];
    variables->capacity = variables->random_size = size;
    variables->ends_run = true;
    return size <= MAX_VARIABLES_SIZE ||
           FAIL(err, "marked variables take at most %d bytes; ask for fewer", MAX_VARIABLES_SIZE);
}

const struct source *layout_find(const struct layout *layout, enum source_kind kind)
{
    for (uint32_t i = 0; i < layout->count; i++)
        if (layout->sources[i].kind == kind)
            return &layout->sources[i];
    return NULL;
}

const struct source *layout_named(const struct layout *layout, const char *name)
{
    LAYOUT_EACH(source, layout)
        if (strcmp(source->name, name) == 0)
            return source;
    return NULL;
}

/* Standard input, if it is symbolic, is the first source. */
const struct source *layout_main(const struct layout *layout)
{
    const struct source *socket = layout_find(layout, SOURCE_SOCKET);
    const struct source *file = layout_find(layout, SOURCE_FILE);
    return socket ? socket : file ? file : &layout->sources[source_is_auxiliary(layout->sources)];
}

const char *source_file_name(const struct source *source)
{
    return strchr(source->name, '.') ? source->name + strlen(FILE_PREFIX) : SCRATCH_FILE;
}

bool layout_has_file(const struct layout *layout, const char *name)
{
    LAYOUT_EACH(source, layout)
        if (source->kind == SOURCE_FILE && strcmp(source_file_name(source), name) == 0)
            return true;
    return false;
}
