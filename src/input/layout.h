/* The sources of a program's input: standard input, a file, arguments and so on. */
#pragma once

#include "base/error.h"
#include "protocol/source.h"

/* Start with layout_init; it needs no teardown. */
struct layout {
    struct source sources[MAX_SOURCES]; /* The marked variables are always there, and last. */
    uint32_t count;
};

#define LAYOUT_EACH(item, layout)                         \
    for (const struct source *(item) = (layout)->sources; \
         (item) < (layout)->sources + (layout)->count; (item)++)

void layout_init(struct layout *layout);

/* Adds a source of up to `capacity` bytes. `variable` names a SOURCE_ENV, and is NULL otherwise.
 * Arguments are named arg1, arg2... in the order in which they are added. */
bool layout_add(struct layout *layout, enum source_kind kind, const char *variable,
                uint32_t capacity, struct error *err);

/* The first source of a kind, or NULL. */
const struct source *layout_find(const struct layout *layout, enum source_kind kind);

/* The source that a lone raw file stands for: the file, else standard input, else the first. */
const struct source *layout_main(const struct layout *layout);

static inline const struct source *layout_variables(const struct layout *layout)
{
    return &layout->sources[layout->count - 1];
}

/* True of the sources that end at their first NUL. */
static inline bool source_is_string(const struct source *source)
{
    return source->kind == SOURCE_ARG || source->kind == SOURCE_ENV;
}
