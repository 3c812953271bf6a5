/* Replaces one string by another in any bytes. */
#pragma once

#include <stddef.h>

/* A copy of *size bytes with `to` for each `from`, and a NUL after its new *size. The caller frees
 * it. */
char *replace_all(const char *text, size_t *size, const char *from, const char *to);
