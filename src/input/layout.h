/* The sources of a program's input: standard input, a file, arguments and so on. */
#pragma once

#include "base/error.h"
#include "protocol/source.h"

#include <stddef.h>

#define SCRATCH_FILE "pathsmith-input" /* The name of a symbolic file that was given none. */

/* Start with layout_init; it needs no teardown. */
struct layout {
    struct source sources[MAX_SOURCES]; /* The marked variables are always there, and last. */
    uint32_t count;
};

#define LAYOUT_EACH(item, layout)                         \
    for (const struct source *(item) = (layout)->sources; \
         (item) < (layout)->sources + (layout)->count; (item)++)

void layout_init(struct layout *layout);

/* Adds a source of up to `capacity` bytes. `name` is that of a SOURCE_ENV or of a SOURCE_FILE that
 * has one, and NULL otherwise. Arguments are named arg1, arg2... in the order in which they are
 * added. The socket brings its messages. */
bool layout_add(struct layout *layout, enum source_kind kind, const char *name, uint32_t capacity,
                struct error *err);
/* Adds from none to `most` arguments, and their count. */
bool layout_add_arguments(struct layout *layout, uint32_t most, uint32_t capacity,
                          struct error *err);

/* These two come last, in this order. `kinds` has a bit for each enum failure_kind. */
bool layout_add_failures(struct layout *layout, uint32_t kinds, struct error *err);
bool layout_limit_variables(struct layout *layout, uint32_t size, struct error *err);

/* The first source of a kind, or NULL. */
const struct source *layout_find(const struct layout *layout, enum source_kind kind);

/* NULL if there is none. */
const struct source *layout_named(const struct layout *layout, const char *name);

/* True if a symbolic file has this name in the program's folder. */
bool layout_has_file(const struct layout *layout, const char *name);

/* The source that a lone raw file stands for: the socket, else the first file, else the first. */
const struct source *layout_main(const struct layout *layout);

static inline const struct source *layout_variables(const struct layout *layout)
{
    return &layout->sources[layout->count - 1];
}

/* NULL unless calls may be made to fail. */
static inline const struct source *layout_failures(const struct layout *layout)
{
    const struct source *variables = layout_variables(layout);
    return layout->count > 1 && variables[-1].kind == SOURCE_FAILURES ? variables - 1 : NULL;
}

/* Of the sources that the program reads, but for its marked variables. They come first. */
static inline uint32_t layout_count_read(const struct layout *layout)
{
    return layout->count - (layout_failures(layout) ? 2 : 1);
}

/* True of the sources that end at their first NUL. */
static inline bool source_is_string(const struct source *source)
{
    return source->kind >= SOURCE_ARG && source->kind < SOURCE_VARIABLES;
}

/* True of those that only say how others are given, or which calls fail. */
static inline bool source_is_auxiliary(const struct source *source)
{
    return source->kind >= SOURCE_COUNT && source->kind <= SOURCE_FAILURES;
}

/* Of a SOURCE_FILE: its name in the program's folder. */
const char *source_file_name(const struct source *source);
