/* A unified diff, as git and diff write it. */
#pragma once

#include "store/text.h"

struct diff_line {
    char mark; /* ' ', '+' or '-' */
    const char *text;
};

struct hunk {
    uint32_t place;       /* The line of the diff that heads it. */
    uint32_t lines_above; /* In the new file. */
    ARRAY(struct diff_line) lines;
};

/* A series of patches may have several for one file. */
struct diff_section {
    char *old_path, *new_path; /* With any prefix. NULL for a side that has no such file. */
    char *former_path;         /* Without one, if git says that it is renamed. */
    bool is_copy;              /* The old one is still there. */
    ARRAY(struct hunk) hunks;
};

struct diff {
    struct text text; /* The lines point into it. */
    ARRAY(struct diff_section) sections;
};

/* `name` is for messages. An empty diff has no sections. Free it even after a failure. */
bool diff_parse(struct diff *diff, const char *name, const byte_array *bytes, struct error *err);
void diff_free(struct diff *diff);
