/* Paths and folders. */
#pragma once

#include "base/file.h"

/* The caller frees the result. */
char *folder_join(const char *folder, const char *name);
/* The same, unless `path` is absolute already. */
char *folder_resolve(const char *folder, const char *path);
bool folder_exists(const char *path);
bool folder_has(const char *folder, const char *name);
/* Makes a folder and its parents, where they are missing. */
bool folder_make(const char *path, struct error *err);
/* Appends the names in a folder that do not start with a dot, in the order of their bytes. */
bool folder_list(const char *path, string_array *names, struct error *err);
