/* The program's source files, with the coverage of their lines and branches. */
#pragma once

#include "report/model.h"

/* A line with several pieces of code has the greatest state of any. */
enum line_state {
    LINE_MISSED,
    /* It is in a function that takes no branch and may be called through a pointer. */
    LINE_UNKNOWN,
    LINE_RUN,
};

struct line {
    uint32_t number;
    enum line_state state;
};

struct share {
    size_t covered, total;
};

struct listed_file {
    const struct source_file *file;
    const char *name; /* Its path from the folder that the program's files have in common. */
    ARRAY(struct line) lines; /* Those that have code, in order. */
    index_array decisions;    /* In the order of the text. */
    index_array functions;
    struct share branch_share, line_share; /* Unknown lines are in neither count. */
};

struct listing {
    struct listed_file *files; /* For each file of the source map. */
    size_t count;
    enum line_state *entered; /* For each function. */
    struct share branch_share, line_share;
};

void listing_init(struct listing *listing, const struct report_model *report);
void listing_free(struct listing *listing);

/* LINE_UNKNOWN if it has no code. */
enum line_state listing_state(const struct listing *listing, uint32_t file, uint32_t number);

/* Reads a file's text. Gives NULL, or why it cannot: the end of a sentence about the file. */
const char *listing_read(const struct listed_file *listed, const char *here, byte_array *text);
