/* The text of the files that a program was compiled from, read as it is needed. */
#pragma once

#include "base/map.h"
#include "change/lexer.h"
#include "program/goal.h"

struct sheet {
    const struct source_file *file;
    bool was_sought, is_read; /* The latter if its text is there as it was compiled. */
    byte_array text;
    revision lines;
    struct lexed lexed;
};

struct sheets {
    ARRAY(struct sheet) list; /* For the source map's files, and then for its headers. */
    struct map code;          /* The keys of the lines that have some. */
};

void sheets_init(struct sheets *sheets, const struct program *program,
                 const struct source_map *sources);
void sheets_free(struct sheets *sheets);

/* NULL if it cannot be read. */
const struct sheet *sheets_read(struct sheets *sheets, uint32_t file);

static inline bool sheets_have_code(struct sheets *sheets, struct source_line line)
{
    return map_find(&sheets->code, source_line_key(line));
}
