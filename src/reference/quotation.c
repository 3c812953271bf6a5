#include "reference/quotation.h"

#include "base/dump.h"

enum { MOST_QUOTED_BYTES = 60 };

char *quotation_of_line(struct excerpt stream, size_t offset)
{
    size_t start = offset, end = offset;
    while (start > 0 && offset - start < MOST_QUOTED_BYTES / 2 && stream.bytes[start - 1] != '\n')
        start--;
    while (end < stream.size && end - start < MOST_QUOTED_BYTES && stream.bytes[end++] != '\n')
        continue;
    return dump_escaped(&(byte_array){(uint8_t *)stream.bytes + start, .count = end - start});
}

/* Each is quoted from its first byte that the other does not have. */
char *quotation_of_contrast(const char *name, const struct excerpt *streams, const size_t *offsets)
{
    const struct excerpt old = streams[BUILD_OLD], newer = streams[BUILD_NEW];
    size_t at = offsets[BUILD_OLD], other = offsets[BUILD_NEW], line = 1;
    for (; at < old.size && other < newer.size && old.bytes[at] == newer.bytes[other]; at++)
        other++;
    for (size_t i = 0; i < at; i++)
        line += old.bytes[i] == '\n';
    char *was = quotation_of_line(old, at), *is = quotation_of_line(newer, other);
    char *text = memory_format("%s line %zu was \"%s\", is \"%s\"", name, line, was, is);
    free(is);
    free(was);
    return text;
}
