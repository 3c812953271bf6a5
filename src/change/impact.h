/* Which lines of code an edit bears on. Mostly that is its own line. But a macro, a table or a
 * declaration has no code, and counts where it is used. */
#pragma once

#include "change/sheets.h"

struct changed_line {
    struct source_line place;
    char *through; /* The name of what was edited elsewhere, or NULL. */
};

typedef ARRAY(struct changed_line) changed_line_array;

struct impact {
    struct sheets *sheets;
    changed_line_array *lines;
    struct map listed;   /* The key of each of those -> its index. */
    struct map followed; /* A name in a scope -> whether it led to code. */
};

/* The sheet must have been read. Each is true if it came to some code. */

/* For a line that was added or edited. */
bool impact_add_line(struct impact *impact, struct source_line line);
/* For text that was removed from before a lexeme. */
bool impact_add_gap(struct impact *impact, uint32_t file, uint32_t lexeme);
/* For a macro whose definition was removed. */
bool impact_add_macro(struct impact *impact, uint32_t file, const struct lexeme *name);

/* True if a lexeme in a function stands under an #if, or an #else, that has given no code. */
bool impact_is_left_out(struct impact *impact, uint32_t file, const struct lexeme *at);

/* Leaves `lines` to the caller. */
void impact_free(struct impact *impact);
