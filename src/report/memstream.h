/* Files that are composed in memory. */
#pragma once

#include "base/file.h"

#include <stdio.h>

/* Write to `out`. A memstream must not move while it is open. */
struct memstream {
    FILE *out;
    char *text;
    size_t size;
};

FILE *memstream_open(struct memstream *buffer);
/* These two close the memstream. The caller frees the text. */
char *memstream_take(struct memstream *buffer);
bool memstream_save(struct memstream *buffer, const char *folder, const char *name,
                    struct error *err);
