/* Writes HTML and XML in which users' text stays text. */
#pragma once

#include <stdio.h>

/* Like fprintf, for HTML and XML: each %s is escaped, and NULL is "". It knows only %s, %u, %zu,
 * %.Nf and %%. */
__attribute__((format(printf, 2, 3))) void markup_printf(FILE *out, const char *format, ...);
