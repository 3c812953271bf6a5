/* Paths as text. Nothing here looks at the file system. The caller frees each result. */
#pragma once

#include <stdbool.h>
#include <stddef.h>

/* An absolute path without ".", ".." and spare slashes. A relative one is left as it is. */
char *path_normalise(const char *path);
/* The way to `path` from the folder `from`, which starts with a dot. Both are absolute. */
char *path_relative(const char *path, const char *from);
/* The path that lies to `to` as `path` lies to `from`. All are absolute. */
char *path_carry(const char *path, const char *from, const char *to);

/* The length of the folder that two normal paths have in common; 0 for the root. */
size_t path_shared_start(const char *a, const char *b);
/* How many whole names two paths have in common at their ends. */
size_t path_shared_end(const char *a, const char *b);

/* True if the `length` bytes of `path` name a header of the machine, of a compiler, or of ours. */
bool path_is_installed_header(const char *path, size_t length);

/* True if `path` is `folder`, or lies below it. Both are normal. */
bool path_is_within(const char *path, const char *folder);
