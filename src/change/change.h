/* What a diff has done to a program's code. */
#pragma once

#include "change/impact.h"

/* A part of the diff that bears on none. */
struct skipped_part {
    char *path, *why;
};

/* All zeros is an empty one. */
struct change {
    changed_line_array lines;         /* By file, and in order. */
    ARRAY(struct source_line) places; /* Theirs alone. */
    ARRAY(struct skipped_part) skipped;
};

/* The program must have been built from the diff's new side. Constants that the diff adds or
 * removes go to `tokens`. Free the change even after a failure. */
bool change_locate(struct change *change, const struct diff *diff, const struct program *program,
                   const struct source_map *sources, struct dictionary *tokens, struct error *err);
void change_free(struct change *change);
