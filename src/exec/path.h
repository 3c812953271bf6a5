/* Real paths: from the root, with no link, dot or doubled slash. */
#pragma once

#include <stdbool.h>
#include <string.h>

/* True if `path` is `folder`, or lies below it. */
static inline bool path_is_within(const char *path, const char *folder)
{
    const size_t length = strlen(folder);
    return strncmp(path, folder, length) == 0 &&
           (length == 1 || path[length] == '/' || !path[length]);
}
