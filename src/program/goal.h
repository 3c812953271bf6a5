/* A line of source that a search is to reach, in terms of branches. */
#pragma once

#include "program/source_map.h"

/* Replaces `branches` with those of which any one shows that `line` of `file` runs. `file` is the
 * end of a path, by whole names. */
bool goal_locate(index_array *branches, const struct program *program,
                 const struct source_map *sources, const char *file, uint32_t line,
                 struct error *err);
