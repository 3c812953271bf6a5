/* A line of source that a search is to reach, in terms of branches. */
#pragma once

#include "program/source_map.h"

/* A goal is reached when any one of its branches is covered. Those are in rising order. */
typedef ARRAY(index_array) goal_array;

void goals_free(goal_array *goals);

struct source_line {
    uint32_t file, line;
};

static inline uint64_t source_line_key(struct source_line line)
{
    return (uint64_t)line.file << 32 | line.line;
}

/* Appends a goal for each line, of which no two are the same. It is empty if no branch tells. */
void goals_locate(goal_array *goals, const struct program *program,
                  const struct source_map *sources, const struct source_line *lines, size_t count);

/* Appends that of one line, which must have some. `file` is the end of a path, by whole names. */
bool goal_locate(goal_array *goals, const struct program *program, const struct source_map *sources,
                 const char *file, uint32_t line, struct error *err);
