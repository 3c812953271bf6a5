/* The part of `show` for a heuristic. It prints on standard output. */
#pragma once

#include "base/file.h"

/* `bytes` are those of the file at `path`. */
bool show_heuristic(const char *path, const byte_array *bytes, bool as_json, struct error *err);
