#include "base/demangle.h"

#include "base/memory.h"

/* Of the C++ library, whose header is not for C. */
char *__cxa_demangle(const char *symbol, char *buffer, size_t *size, int *status);

char *demangle(const char *symbol)
{
    char *name = strncmp(symbol, "_Z", 2) == 0 ? __cxa_demangle(symbol, NULL, NULL, NULL) : NULL;
    return name ? name : memory_format("%s", symbol);
}
