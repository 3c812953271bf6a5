/* Where a program's code lies in its source. Reports and targets need this. */
#pragma once

#include "program/program.h"

struct source_file {
    const char *name; /* As it was named to the compiler. */
    char *built_path; /* From the root, unless the build hid that. */
    char *path;       /* The same, until the file is found to have moved. */
    uint64_t hash;    /* Of its text as it was compiled. */
};

/* A line, and perhaps a call on it. */
struct place {
    uint32_t file, line;
    const char *callee; /* NULL unless a call names one. */
    uint32_t function;  /* That callee, or NOT_IN_PROGRAM. */
};

struct place_span {
    const struct place *items;
    size_t count;
};

/* As in the branch map. */
struct wording {
    uint32_t flags;
    uint32_t line;     /* That of its label, or else its own. */
    const char *label; /* NULL if it has none, or that is not known. */
};

/* The spans are those of the branch map. */
struct source_map {
    ARRAY(struct source_file) files;   /* No two have the same path. */
    ARRAY(struct source_file) headers; /* The rest of what was compiled, which gave no code. */
    struct place *places;
    struct place_span *entries;   /* For each function. */
    struct place_span *stretches; /* For each branch. */
    struct place_span *origins;   /* For each decision. */
    uint32_t *decision_files;
    struct wording *wordings;
};

/* The branch of a decision on which its condition, as the source has it, is true. */
static inline uint32_t source_map_true_branch(const struct source_map *sources, uint32_t decision)
{
    return 2 * decision + (sources->wordings[decision].flags & WORDING_NEGATED);
}

/* The program must outlive the source map. */
void source_map_init(struct source_map *sources, const struct program *program);
void source_map_free(struct source_map *sources);

/* The one file that `name` means in a finding's location, which may be from before a move. */
bool source_map_find(const struct source_map *sources, const char *name, uint32_t *file);
/* The one file whose path ends in the whole of `end`. */
bool source_map_find_end(const struct source_map *sources, const char *end, uint32_t *file);
/* Reads the file's text as it was compiled. The tree may have moved to the current folder. */
bool source_file_read(const struct source_file *file, byte_array *text);
/* True if `path` has the file's text as it was compiled. */
bool source_file_is_at(const struct source_file *file, const char *path);
