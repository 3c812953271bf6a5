#include "unit/names.h"

#include "base/memory.h"

#include <ctype.h>
#include <fnmatch.h>
#include <stdint.h>

char *name_words(const char *name, char separator)
{
    char *words = memory_new(2 * strlen(name) + 1, 1), *to = words;
    for (const uint8_t *at = (const uint8_t *)name; *at; at++) {
        if (!isalnum(*at))
            continue;
        if (to > words && (!isalnum(at[-1]) || (isupper(*at) && !isupper(at[-1]))))
            *to++ = separator;
        *to++ = (char)tolower(*at);
    }
    return words;
}

/* A number at its end is no part of it. */
static bool is_among(char *word, const char *list)
{
    char *patterns = memory_format("%s", list), *rest = patterns;
    bool is = false;
    for (size_t length = strlen(word); length > 1 && isdigit((uint8_t)word[length - 1]);)
        word[--length] = '\0';
    for (const char *pattern; !is && (pattern = strsep(&rest, " "));)
        is = fnmatch(pattern, word, 0) == 0;
    free(patterns);
    return is;
}

bool name_has(const char *name, const char *list)
{
    char *words = name_words(name, ' '), *rest = words;
    bool has = false;
    for (char *word; !has && (word = strsep(&rest, " "));)
        has = is_among(word, list);
    free(words);
    return has;
}

bool name_ends_in(const char *name, const char *list)
{
    char *words = name_words(name, ' '), *space = strrchr(words, ' ');
    const bool does = is_among(space ? space + 1 : words, list);
    free(words);
    return does;
}

size_t name_likeness(const char *a, const char *b)
{
    char *x = name_words(a, ' '), *y = name_words(b, ' ');
    size_t count = 0;
    for (size_t i = 0; x[i] && x[i] == y[i]; i++)
        count += strchr(" ", x[i + 1]) && strchr(" ", y[i + 1]);
    free(x);
    free(y);
    return count;
}
