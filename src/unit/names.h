/* Identifiers as words: XML_ParserFree is "xml parser free".
 *
 * A list of words has spaces between them. One may start or end with `*`, for any letters. */
#pragma once

#include <stdbool.h>
#include <stddef.h>

/* The caller frees the words, which have `separator` between them. */
char *name_words(const char *name, char separator);

bool name_has(const char *name, const char *list);
bool name_ends_in(const char *name, const char *list);
/* How many words the two start with alike. */
size_t name_likeness(const char *a, const char *b);
