#include "report/replace.h"

#include "report/memstream.h"

char *replace_all(const char *text, size_t *size, const char *from, const char *to)
{
    struct memstream buffer;
    const char *end = text + *size;
    memstream_open(&buffer);
    for (const char *found; (found = memmem(text, (size_t)(end - text), from, strlen(from)));
         text = found + strlen(from)) {
        fwrite(text, 1, (size_t)(found - text), buffer.out);
        fputs(to, buffer.out);
    }
    fwrite(text, 1, (size_t)(end - text), buffer.out);
    char *result = memstream_take(&buffer);
    *size = buffer.size;
    return result;
}
